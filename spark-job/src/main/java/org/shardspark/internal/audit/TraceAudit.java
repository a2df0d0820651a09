package org.shardspark.internal.audit;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntConsumer;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.check.TraceChecker;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.Batch;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.trace.PackedTrace;

/**
 * Checks a batch's traces on the CPU, with no proof. A violation is an {@link InvalidException}.
 */
public final class TraceAudit {
  private final Batch batch;
  private final TraceChecker checker;

  public TraceAudit(Batch batch) {
    this.batch = batch;
    this.checker =
        new TraceChecker(
            batch.machine(),
            batch.readPreprocessed(ByteBuffer::allocate),
            Runtime.getRuntime().availableProcessors());
  }

  /** Returns the shard's public values. */
  public List<Integer> checkShard(int shard) {
    PackedTrace trace = batch.readShard(shard, ByteBuffer::allocate);
    checker.check(trace);
    return trace.publicValues();
  }

  /** Every shard, and the rules across them. {@code passed} is told of each good shard. */
  public void checkAll(IntConsumer passed) {
    ChainVerifier chain = new ChainVerifier(batch.machine(), batch.key());
    for (int shard = 0; shard < batch.shardCount(); shard++) {
      List<Integer> publicValues;
      try {
        publicValues = checkShard(shard);
      } catch (InvalidException e) {
        throw Failure.of(e).inShard(shard).toException();
      }
      chain.add(publicValues);
      passed.accept(shard);
    }
    chain.finish();
  }
}
