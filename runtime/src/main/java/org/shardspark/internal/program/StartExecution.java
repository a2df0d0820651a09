package org.shardspark.internal.program;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/**
 * Starts an {@link Execution}, which outlives the item if it has to wait. It waits for shards to be
 * proved, so one that kept its slot could keep them from ever starting.
 *
 * @param stdinNames what messages call the input's files
 * @param proofNames the same for the files of the proofs that the guest verifies
 * @param skip how many shards have been handed over before, or {@link Bridge#ALL_SHARDS}
 * @param mailbox takes its {@link Report}s
 */
public record StartExecution(
    ShippedProgram program,
    List<String> stdinNames,
    List<String> proofNames,
    Invocation how,
    long skip,
    String mailbox)
    implements Work<Boolean> {
  @Override
  public String name() {
    return "Execution";
  }

  @Override
  public Class<Boolean> resultType() {
    return Boolean.class;
  }

  @Override
  public Optional<String> affinity() {
    return Optional.of(program.digest());
  }

  /** Whether the driver still wanted it. */
  @Override
  public Boolean run(Worker worker) {
    return new Execution(this, worker).runUntilItWaits();
  }
}
