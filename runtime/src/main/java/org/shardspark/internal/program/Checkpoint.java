package org.shardspark.internal.program;

import java.io.InputStream;
import java.io.Serializable;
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

  byte[] read(HadoopFolder work) {
    return work.readWhole(file)
        .filter(bytes -> checksumOf(bytes) == checksum)
        .orElseThrow(
            () ->
                new HostException(
                    work.describe(file)
                        + " was removed or damaged during the run. Check the storage, and run again to resume."));
  }

  private static int checksumOf(byte[] bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes);
    return (int) sum.getValue();
  }
}
