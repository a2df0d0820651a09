package org.shardspark.internal.program;

import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.shardspark.internal.format.Crc32c;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.storage.HadoopFolder;

/** A file that one executor leaves in a run's folder for another, with its checksum. */
public record WorkFile(String name, int checksum) implements Serializable {
  static WorkFile write(HadoopFolder work, String name, InputStream contents) {
    CheckedInputStream summed = new CheckedInputStream(contents, new CRC32C());
    work.write(name, summed);
    return new WorkFile(name, (int) summed.getChecksum().getValue());
  }

  @SuppressWarnings("ByteBufferBackingArray")
  byte[] read(HadoopFolder work) {
    return read(work, ByteBuffer::allocate).array();
  }

  /** Into the start of a buffer that {@code allocate} gives. */
  ByteBuffer read(HadoopFolder work, IntFunction<ByteBuffer> allocate) {
    return work.readWhole(name, allocate)
        .filter(bytes -> Crc32c.of(bytes) == checksum)
        .orElseThrow(
            () ->
                new HostException(
                    work.describe(name)
                        + " was removed or damaged during the run. Check the storage, and run again to resume."));
  }
}
