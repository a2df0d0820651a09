package org.shardspark.internal.request;

import java.io.Serializable;
import java.net.URI;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.shard.StoredShard;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * The shards of a batch, as its tasks are told of them.
 *
 * @param largestFirst their numbers. A job should not end on a long task
 */
@SuppressWarnings("ArrayRecordComponent")
record BatchShards(
    URI folder, String digest, SetupDigests setup, long mostBytes, int[] largestFirst)
    implements Serializable {
  /** A file that is missing counts as empty, and its task reports it. */
  static BatchShards of(HadoopFolder folder, Batch batch) {
    Map<String, HadoopFolder.Entry> files = folder.list();
    long[] bytes =
        IntStream.range(0, batch.shardCount())
            .mapToObj(shard -> Optional.ofNullable(files.get(FileNames.trace(shard))))
            .mapToLong(file -> file.map(HadoopFolder.Entry::bytes).orElse(0L))
            .toArray();
    int[] order =
        IntStream.range(0, bytes.length)
            .boxed()
            .sorted(Comparator.comparingLong(shard -> -bytes[shard]))
            .mapToInt(Integer::intValue)
            .toArray();
    return new BatchShards(
        folder.uri(), batch.digest(), batch.setup().digests(), bytes[order[0]], order);
  }

  StoredShard get(int shard) {
    return new StoredShard(folder, digest, setup, mostBytes, shard);
  }
}
