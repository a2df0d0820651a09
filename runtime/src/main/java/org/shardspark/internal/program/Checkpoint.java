package org.shardspark.internal.program;

import java.io.InputStream;
import java.io.Serializable;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.HadoopFolder;

/** A file in a run's folder, from which any executor can build one shard. */
public record Checkpoint(ShardName shard, WorkFile contents) implements Serializable {
  static Checkpoint write(HadoopFolder work, ShardName shard, String writer, InputStream contents) {
    String file = "checkpoint-%s-%s.bin".formatted(shard, writer);
    return new Checkpoint(shard, WorkFile.write(work, file, contents));
  }

  public String file() {
    return contents.name();
  }
}
