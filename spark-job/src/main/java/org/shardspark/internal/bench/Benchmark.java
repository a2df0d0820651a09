package org.shardspark.internal.bench;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.format.Batch;
import org.shardspark.internal.prover.Stage;

/**
 * Measures cases beside a peer's reports. Each case gets a back end of its own, so that its peak
 * memory is its own.
 */
public final class Benchmark {
  static final String OURS = "shardspark";

  /** The case whose zerocheck has a row too. */
  private static final String CORE_CASE = "shard-core";

  private final Supplier<Backend> backends;
  private final PeerReports peers;
  private final Repetition repetition;

  /** {@code afterWarmUp} runs just before each case's timed runs. */
  public Benchmark(Supplier<Backend> backends, PeerReports peers, int runs, Runnable afterWarmUp) {
    this.backends = backends;
    this.peers = peers;
    this.repetition = new Repetition(runs, afterWarmUp);
  }

  public List<Row> shard(String name, Batch batch, int shard) {
    try (Backend backend = backends.get()) {
      ShardCase.Result result = new ShardCase(batch, shard).measure(backend, repetition);
      String card = backend.describe();
      long cells = batch.shape(shard).main().cells();
      Optional<Measurement> peer = peers.shard(card, result.mainCommitment());
      Row whole = new Row(name, card, cells, result.measurement(), peer);
      if (!name.equals(CORE_CASE)) {
        return List.of(whole);
      }
      Stage stage = Stage.ZEROCHECK;
      return List.of(
          whole,
          new Row(
              stage.label(),
              card,
              cells,
              whole.ours().stage(stage),
              peer.map(other -> other.stage(stage))));
    }
  }

  public List<Row> commitment() {
    try (Backend backend = backends.get()) {
      CommitCases cases = CommitCases.measure(backend, repetition);
      return List.of(
          kernel("dft", backend.describe(), CommitCases.CELLS, cases.dftMillis()),
          kernel("merkle", backend.describe(), CommitCases.CODEWORD_CELLS, cases.merkleMillis()));
    }
  }

  private Row kernel(String name, String card, long cells, double millis) {
    return new Row(name, card, cells, Measurement.of(OURS, millis), peers.kernel(card, name));
  }
}
