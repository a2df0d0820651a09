package org.shardspark.internal.explore;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Locale;
import org.shardspark.internal.report.Words;

/** A {@link Summary} for people. */
final class SummaryText {
  private SummaryText() {}

  static String of(Summary summary) {
    StringWriter text = new StringWriter();
    print(summary, new PrintWriter(text));
    return text.toString().stripTrailing();
  }

  private static void print(Summary summary, PrintWriter out) {
    out.printf("Machine   %s (%s)%n", summary.machineDigest(), summary.machine());
    out.printf("Key       %s%n", summary.keyDigest());
    out.printf("Security  %d bits %s%n", summary.securityBits(), summary.securityBasis());
    out.printf(
        Locale.ROOT,
        "Size      %s, %,d cells%n",
        Words.count(summary.shards().size(), "shard"),
        summary.cells());
    summary.shards().forEach(shard -> print(shard, out));
  }

  private static void print(Summary.Shard shard, PrintWriter out) {
    out.printf(
        Locale.ROOT,
        "%nShard %d: %,d cells; predicted memory %s, or %s under a budget%n",
        shard.shard(),
        shard.cells(),
        Words.bytes(shard.memoryBytes()),
        Words.bytes(shard.leanMemoryBytes()));
    if (!shard.millis().isEmpty()) {
      out.printf(
          "  On %s: %s%n", shard.device(), Words.times(shard.millis(), shard.millis().keySet()));
    }
    out.printf("  %-28s %10s %7s %13s%n", "Chip", "Height", "Width", "Cells");
    for (Summary.Table chip : shard.chips()) {
      if (chip.height() > 0) {
        out.printf(
            Locale.ROOT,
            "  %-28s %,10d %,7d %,13d%n",
            chip.name(),
            chip.height(),
            chip.width(),
            chip.cells());
      }
    }
  }
}
