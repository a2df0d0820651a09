package org.shardspark.internal.request;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.audit.OutputAudit;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.KeyedMachine;

/** Takes shards' public values in any order, and finds the first rule across shards that breaks. */
final class RunRules {
  private final KeyedMachine keyedMachine;
  private final HadoopFolder batch;
  private final ChainVerifier chain;
  private final Map<Integer, List<Integer>> early = new HashMap<>();
  private int taken;
  private List<Integer> last = List.of();
  private Optional<String> broken = Optional.empty();

  RunRules(KeyedMachine keyedMachine, HadoopFolder batch) {
    this.keyedMachine = keyedMachine;
    this.batch = batch;
    this.chain = new ChainVerifier(keyedMachine.chain());
  }

  void add(int shard, List<Integer> publicValues) {
    early.put(shard, publicValues);
    for (var next = early.remove(taken); next != null; next = early.remove(++taken)) {
      last = next;
      apply(() -> chain.add(last));
    }
  }

  /** Once every shard has been added. */
  Optional<String> finish() {
    apply(chain::finish);
    apply(() -> OutputAudit.check(batch, keyedMachine, last));
    return broken;
  }

  /** After one rule has broken, the others no longer know where the run stands. */
  private void apply(Runnable rule) {
    try {
      if (broken.isEmpty()) {
        rule.run();
      }
    } catch (InvalidException e) {
      broken = Optional.of(Failure.sentence(e));
    }
  }
}
