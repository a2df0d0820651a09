package org.shardspark.internal.audit;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntConsumer;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.check.TraceChecker;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.system.Program;
import org.shardspark.internal.trace.PackedTrace;

/**
 * Checks a batch's traces on the CPU, with no proof. A violation is an {@link InvalidException}.
 */
public final class TraceAudit {
  private final Program program;
  private final PackedTrace preprocessed;

  public TraceAudit(Setup setup) {
    this.program = setup.program();
    this.preprocessed = setup.preprocessed().read(ByteBuffer::allocate);
  }

  /** Returns the shard's public values. */
  public List<Integer> checkShard(StoredTrace shard) {
    PackedTrace trace = shard.read(ByteBuffer::allocate);
    TraceChecker.check(
        program.tables(preprocessed, trace), Runtime.getRuntime().availableProcessors());
    return trace.publicValues();
  }

  /** Every shard, and the rules across them. {@code passed} is told of each good shard. */
  public static void checkAll(Batch batch, IntConsumer passed) {
    TraceAudit audit = new TraceAudit(batch.setup());
    ChainVerifier chain = new ChainVerifier(batch.program().chain());
    for (int shard = 0; shard < batch.shardCount(); shard++) {
      List<Integer> publicValues;
      try {
        publicValues = audit.checkShard(batch.shard(shard));
      } catch (InvalidException e) {
        throw Failure.of(e).in("Shard " + shard).toException();
      }
      chain.add(publicValues);
      passed.accept(shard);
    }
    chain.finish();
  }
}
