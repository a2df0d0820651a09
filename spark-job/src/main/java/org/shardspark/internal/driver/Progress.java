package org.shardspark.internal.driver;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.shardspark.internal.executor.ShardOutcome;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;

/** A job's progress, as lines of text. */
final class Progress {
  private final Consumer<String> lines;
  private final int shards;
  private final Set<String> choices = new HashSet<>();
  private int done;

  Progress(Consumer<String> lines, int shards) {
    this.lines = lines;
    this.shards = shards;
  }

  void starting(HadoopFolder batch, String master) {
    lines.accept("Proving %s of %s on %s.".formatted(Words.count(shards, "shard"), batch, master));
  }

  /** Each executor's choice is told once. */
  void chose(String sentence) {
    if (choices.add(sentence)) {
      lines.accept(sentence);
    }
  }

  void done(int shard, ShardOutcome.Done outcome) {
    String how = "kept from an earlier run";
    if (outcome instanceof ShardOutcome.Proved proved) {
      chose(proved.choice());
      how = Words.times(proved.entry().millis(), List.of("read", "prove", "verify", "write"));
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
  }

  void attemptFailed(String sentence) {
    lines.accept(sentence);
  }
}
