package org.shardspark.internal.program;

import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.HadoopFolder;

/** A file in a run's folder, from which any executor can build one shard. */
public record Checkpoint(ShardName shard, String file, int checksum) implements Serializable {
  static Checkpoint write(HadoopFolder work, ShardName shard, String writer, InputStream contents) {
    String file = "checkpoint-%s-%s.bin".formatted(shard, writer);
    CheckedInputStream summed = new CheckedInputStream(contents, new CRC32C());
    work.write(file, summed);
    return new Checkpoint(shard, file, (int) summed.getChecksum().getValue());
  }

  @SuppressWarnings("ByteBufferBackingArray")
  byte[] read(HadoopFolder work) {
    return read(work, ByteBuffer::allocate).array();
  }

  /** Into the start of a buffer that {@code allocate} gives. */
  ByteBuffer read(HadoopFolder work, IntFunction<ByteBuffer> allocate) {
    return work.readWhole(file, allocate)
        .filter(bytes -> checksumOf(bytes) == checksum)
        .orElseThrow(
            () ->
                new HostException(
                    work.describe(file)
                        + " was removed or damaged during the run. Check the storage, and run again to resume."));
  }

  private static int checksumOf(ByteBuffer bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes.duplicate());
    return (int) sum.getValue();
  }
}
