package org.shardspark.internal.explore;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Locale;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Printable;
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
    out.printf(
        "Machine   %s (%s)%s%n",
        summary.machineDigest(),
        Printable.of(summary.machine()),
        summary.knownZkVm() ? "" : ", which is no known zkVM");
    out.printf("Key       %s%n", summary.keyDigest());
    print(summary.run(), out);
    out.printf("Security  %d bits %s%n", summary.securityBits(), summary.securityBasis());
    out.printf(
        Locale.ROOT,
        "Size      %s, %,d cells%n",
        Words.count(summary.shards().size(), "shard"),
        summary.cells());
    summary.shards().forEach(shard -> print(shard, out));
  }

  private static void print(StoredRun run, PrintWriter out) {
    if (run.programKey() != null) {
      out.printf("Program   %s%n", run.programKey());
    }
    if (run.cycles() != null) {
      out.printf(Locale.ROOT, "Cycles    %,d%n", run.cycles());
    }
    if (run.output() != null) {
      out.printf("Output    %s%n", run.output().isEmpty() ? "empty" : run.output());
    } else if (run.outputBytes() != null) {
      out.printf(Locale.ROOT, "Output    %,d bytes, in %s%n", run.outputBytes(), FileNames.OUTPUT);
    }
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
      String times = Words.times(shard.millis(), shard.millis().keySet());
      out.println(Printable.of("  On " + shard.device() + ": " + times));
    }
    out.printf("  %-28s %10s %7s %13s%n", "Chip", "Height", "Width", "Cells");
    for (Summary.Table chip : shard.chips()) {
      if (chip.height() > 0) {
        out.printf(
            Locale.ROOT,
            "  %-28s %,10d %,7d %,13d%n",
            Printable.of(chip.name()),
            chip.height(),
            chip.width(),
            chip.cells());
      }
    }
  }
}
