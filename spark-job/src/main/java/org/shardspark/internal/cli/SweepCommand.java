package org.shardspark.internal.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.request.Sweep;
import org.shardspark.internal.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "sweep",
    description = "Prove each complete batch of an inbox that has no result yet.")
final class SweepCommand implements Runnable {
  @Parameters(paramLabel = "INBOX", description = "A folder of batches.")
  private String inbox;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "Gets a folder of proofs for each batch, under its name.")
  private String out;

  @Option(
      names = "--settle",
      paramLabel = "TIME",
      description =
          "How long a folder with missing or short files may be unchanged before it is a failure. The default is 5m.")
  private String settle = "5m";

  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  /** Started for the first batch that needs it. */
  private @Nullable JavaSparkContext spark;

  @Override
  public void run() {
    SparkConf properties = cluster.complete(conf.spark());
    Settings settings = SparkSettings.of(properties);
    List<Sweep.Verdict> verdicts = new ArrayList<>();
    try {
      new Sweep(
              conf.folder(inbox),
              conf.folder(out),
              SparkSettings.duration("--settle", settle),
              settings)
          .run(
              job ->
                  job.run(
                      new SparkScheduler(spark(properties)), spec.commandLine().getErr()::println),
              verdict -> {
                spec.commandLine().getOut().println(verdict.batch() + ": " + verdict.sentence());
                verdicts.add(verdict);
              });
    } finally {
      if (spark != null) {
        spark.close();
      }
    }
    requireNoFailure(verdicts);
  }

  private JavaSparkContext spark(SparkConf properties) {
    if (spark == null) {
      spark = ClusterOptions.start(properties);
    }
    return spark;
  }

  /** The highest exit code wins, so a scheduler that retries on 3 sees it. */
  private static void requireNoFailure(List<Sweep.Verdict> verdicts) {
    List<Sweep.Verdict> failed =
        verdicts.stream().filter(verdict -> verdict.failure() != null).toList();
    Optional<Failure> worst =
        failed.stream()
            .map(Sweep.Verdict::failure)
            .filter(Objects::nonNull)
            .max(Comparator.comparing(Failure::kind));
    if (worst.isPresent()) {
      String names = failed.stream().map(Sweep.Verdict::batch).collect(Collectors.joining(", "));
      throw worst.get().in("Not proved: " + names).toException();
    }
  }
}
