package org.shardspark.internal.cli;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.program.DryRun;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.warm.Warm;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "execute", description = "Run a program with no proof, no GPU and no Spark.")
final class ExecuteCommand implements Runnable {
  /** Of the output, in the text. The JSON has it whole. */
  private static final int SHOWN_DIGITS = 2048;

  /**
   * What a run comes to.
   *
   * @param output in hexadecimal, or null if the guest has not committed to what it wrote
   * @param seconds of the execution alone
   */
  record Report(
      long cycles,
      int shards,
      long cells,
      @Nullable String output,
      String programKey,
      Map<String, Long> calls,
      Map<String, Integer> shardsByKind,
      double seconds) {}

  @Mixin private GuestOptions guest;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    Settings settings = SparkSettings.of(conf.spark());
    Guest program = guest.read(conf);
    CommandLine command = spec.commandLine();
    Warm warm = ExecutorState.WARM;
    try (Resource bridge = warm::closeIdle) {
      Report report =
          report(DryRun.of(program, settings, warm, command.getErr()::println, cycles -> {}));
      command.getOut().println(json ? JsonReport.of("shardspark-execution", report) : text(report));
    }
  }

  private static Report report(DryRun run) {
    Halt halt = run.halt();
    Map<String, Integer> kinds = new LinkedHashMap<>();
    halt.kinds().forEach(kind -> kinds.put(kind.name(), kind.shards()));
    return new Report(
        halt.cycles(),
        halt.shards(),
        halt.cells(),
        run.output().orElse(null),
        run.programKey(),
        halt.calls(),
        kinds,
        run.time().toNanos() / 1e9);
  }

  private static String text(Report report) {
    return String.format(
        Locale.ROOT,
        """
        Cycles: %,d, in %s
        %sShards: %,d (%s)
        Cells: %,d
        Program key: %s
        Output: %s""",
        report.cycles(),
        Words.time(report.seconds() * 1e3),
        report.calls().isEmpty() ? "" : "System calls: " + counts(report.calls()) + "\n",
        report.shards(),
        counts(report.shardsByKind()),
        report.cells(),
        report.programKey(),
        output(report.output()));
  }

  private static String counts(Map<String, ? extends Number> counts) {
    return counts.entrySet().stream()
        .map(count -> String.format(Locale.ROOT, "%,d %s", count.getValue(), count.getKey()))
        .collect(Collectors.joining(", "));
  }

  private static String output(@Nullable String digits) {
    if (digits == null) {
      return "none that the program has committed to";
    }
    if (digits.length() > SHOWN_DIGITS) {
      return digits.substring(0, SHOWN_DIGITS) + "... (--json has all of it)";
    }
    return digits.isEmpty() ? "empty" : digits;
  }
}
