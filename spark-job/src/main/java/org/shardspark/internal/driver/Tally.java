package org.shardspark.internal.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.executor.ShardOutcome;
import org.shardspark.internal.format.Batch;
import org.shardspark.internal.format.Manifest;

/** Takes shards in any order, and applies the rules across shards as soon as each has its turn. */
final class Tally {
  private final Batch batch;
  private final ChainVerifier chain;
  private final List<Manifest.Shard> entries = new ArrayList<>();
  private final Map<Integer, ShardOutcome.Done> early = new HashMap<>();

  Tally(Batch batch) {
    this.batch = batch;
    this.chain = new ChainVerifier(batch.machine(), batch.key());
  }

  void add(int shard, ShardOutcome.Done outcome) {
    early.put(shard, outcome);
    for (var next = early.remove(entries.size());
        next != null;
        next = early.remove(entries.size())) {
      chain.add(next.publicValues());
      entries.add(next.entry());
    }
  }

  Manifest finish() {
    chain.finish();
    return new Manifest(batch.machineDigest(), batch.keyDigest(), entries);
  }
}
