package org.shardspark.internal.driver;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.shardspark.internal.executor.ShardOutcome;
import org.shardspark.internal.report.Words;

/** A job's progress, as lines of text. */
final class Progress {
  /** The steps of a task that the manifest times. */
  static final List<String> STEPS = List.of("expand", "read", "prove", "verify", "write");

  private final Watcher lines;
  private final Set<String> choices = new HashSet<>();
  private int done;

  Progress(Watcher lines) {
    this.lines = lines;
  }

  void say(String sentence) {
    lines.accept(sentence);
  }

  /** Each executor's choice is told once. */
  void chose(String sentence) {
    if (choices.add(sentence)) {
      lines.accept(sentence);
    }
  }

  void checked(int shard, int shards, ShardOutcome.Checked outcome) {
    chose(outcome.choice());
    String verdict = outcome.report().valid() ? "valid" : "invalid";
    lines.accept(
        String.format(Locale.ROOT, "[%d/%d] shard %d is %s", ++done, shards, shard, verdict));
    lines.shardDone();
  }

  void done(int shard, int shards, ShardOutcome.Done outcome) {
    String how = "kept from an earlier run";
    if (outcome instanceof ShardOutcome.Proved proved) {
      chose(proved.choice());
      Map<String, Double> millis = proved.entry().millis();
      how = Words.times(millis, STEPS.stream().filter(millis::containsKey).toList());
    }
    lines.accept(
        String.format(
            Locale.ROOT,
            "[%d/%d] shard %d: %,d cells, %s",
            ++done,
            shards,
            shard,
            outcome.entry().cells(),
            how));
    lines.shardDone();
  }
}
