package org.shardspark.internal.request;

import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.shardspark.internal.node.NodeReceipt;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.shard.CheckShard;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.work.Scheduler;

/** A request's progress, as lines of text. */
final class Progress {
  private static final String KEPT = "kept from an earlier run";

  private final Watcher lines;
  private final Set<String> choices = new HashSet<>();
  private String total = "?";
  private int done;

  Progress(Watcher lines) {
    this.lines = lines;
  }

  void say(String sentence) {
    lines.accept(sentence);
  }

  void began() {
    lines.shardBegun();
  }

  /** Once it is known how many shards there are. */
  void announce(String verb, int shards, String subject, Scheduler scheduler) {
    total = Integer.toString(shards);
    lines.counted(shards);
    say(
        "%s %s of %s on %s."
            .formatted(verb, Words.count(shards, "shard"), subject, scheduler.name()));
  }

  /** Each executor's choice is told once. */
  void chose(String sentence) {
    if (choices.add(sentence)) {
      lines.accept(sentence);
    }
  }

  void checked(int shard, CheckShard.Verdict verdict) {
    chose(verdict.choice());
    finish("shard " + shard + " is " + (verdict.report().valid() ? "valid" : "invalid"));
  }

  void proved(ShardName shard, ProofReceipt receipt) {
    String how = KEPT;
    if (receipt.choice() != null) {
      chose(receipt.choice());
      Map<String, Double> millis = receipt.entry().millis();
      how = Words.times(millis, ProveShard.STEPS.stream().filter(millis::containsKey).toList());
    }
    finish(
        String.format(Locale.ROOT, "shard %s: %,d cells, %s", shard, receipt.entry().cells(), how));
  }

  void made(String node, NodeReceipt receipt) {
    Map<String, Double> millis = receipt.millis();
    say(node + ": " + (millis.isEmpty() ? KEPT : Words.times(millis, millis.keySet())));
  }

  private void finish(String news) {
    lines.accept("[" + ++done + "/" + total + "] " + news);
    lines.shardDone();
  }
}
