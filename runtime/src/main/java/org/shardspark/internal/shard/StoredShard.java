package org.shardspark.internal.shard;

import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.device.HostTrace;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.trace.WitnessSource;
import org.shardspark.internal.work.Worker;

/**
 * A trace of a batch.
 *
 * @param largestBytes the size of the batch's largest trace
 */
public record StoredShard(
    URI batch, String batchDigest, SetupDigests setup, long largestBytes, int shard)
    implements ShardSource {
  @Override
  public FolderReader files(Configuration hadoop) {
    return Batch.reader(HadoopFolder.at(batch, hadoop));
  }

  @Override
  public Optional<WitnessSource> stored(Worker worker, Setup parsed) {
    return Optional.of(trace(worker, parsed));
  }

  @Override
  public Witness load(Worker worker, Supplier<Setup> parsed, HostTrace memory) {
    Setup ready = parsed.get();
    if (shard == 0) {
      // A warm executor would not read them, and the batch's verdict must not depend on that.
      Witness unused =
          worker
              .steps()
              .untimed("open", () -> ready.preprocessed().read(memory.reserving(largestBytes)));
    }
    WitnessSource trace = trace(worker, ready);
    return worker.steps().timed("read", () -> trace.read(memory.reserving(largestBytes)));
  }

  private WitnessSource trace(Worker worker, Setup parsed) {
    HadoopFolder folder = HadoopFolder.at(batch, worker.hadoop());
    try (Lease<BatchIndex> index =
        worker.warm().batchIndex(batch, batchDigest, () -> readIndex(folder))) {
      return parsed.shard(
          folder, shard, worker.steps().untimed("open", index::get).shards().get(shard));
    }
  }

  private BatchIndex readIndex(HadoopFolder folder) {
    BatchIndex index = BatchIndex.read(folder);
    if (!index.digest().equals(batchDigest)) {
      throw new BadInputException(
          folder
              + " is not the batch that the driver read. Leave it unchanged while it is proved, on storage that all executors share.");
    }
    return index;
  }
}
