package org.shardspark.internal.cli;

import java.io.PrintWriter;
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
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sweep.Batches;
import org.shardspark.internal.sweep.Inbox;
import org.shardspark.internal.sweep.Inputs;
import org.shardspark.internal.sweep.Items;
import org.shardspark.internal.sweep.Sweep;
import org.shardspark.internal.sweep.Verdict;
import org.shardspark.internal.work.Scheduler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "sweep",
    description = "Prove each input or complete batch of an inbox that has no result yet.")
final class SweepCommand implements Runnable {
  @Parameters(
      paramLabel = "INBOX",
      description = "A folder of batches or, with --elf, of files that are one input each.")
  private String inbox;

  @Mixin private GuestOptions guest;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "Gets a folder of proofs for each, under its name.")
  private String out;

  @Option(
      names = "--settle",
      paramLabel = "TIME",
      description =
          "How long a folder with missing or short files may be unchanged before it is a failure. The default is 5m.")
  private String settle = "5m";

  @Option(names = "--json", description = "Print each one's state, time and reason as JSON.")
  private boolean json;

  @Mixin private GoalOptions mode;
  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  /** Started for the first item that needs it. */
  private volatile @Nullable JavaSparkContext spark;

  private record Report(List<Item> items) {}

  private record Item(
      String name, String state, double seconds, String proofs, @Nullable String reason) {}

  @Override
  public void run() {
    SparkConf properties =
        guest.areGiven()
            ? cluster.completeForProgram(conf.spark())
            : cluster.complete(conf.spark());
    Items items = items(SparkSettings.of(properties));
    PrintWriter results = spec.commandLine().getOut();
    List<Verdict> verdicts = new ArrayList<>();
    try {
      new Sweep(items, () -> start(properties), spec.commandLine().getErr()::println)
          .run(
              verdict -> {
                if (!json) {
                  results.println(verdict.sentence());
                }
                verdicts.add(verdict);
              });
    } finally {
      Optional.ofNullable(spark).ifPresent(JavaSparkContext::close);
    }
    if (json) {
      Report report = new Report(verdicts.stream().map(this::itemOf).toList());
      results.println(JsonReport.of("shardspark-sweep", report).toPrettyString());
    }
    requireNoFailure(verdicts);
  }

  private Items items(Settings settings) {
    Inbox folders = new Inbox(conf.folder(inbox), conf.folder(out));
    Goal goal = mode.or(Goal.Mode.CORE);
    if (!guest.areGiven()) {
      return new Batches(folders, goal, SparkSettings.duration("--settle", settle), settings);
    }
    if (guest.nameAnInput()) {
      throw new BadInputException(
          "The inputs are the inbox's files. Leave out --stdin and --input.");
    }
    if (spec.commandLine().getParseResult().hasMatchedOption("--settle")) {
      throw new BadInputException("--settle is for batches. Leave it out with --elf.");
    }
    return new Inputs(folders, guest.read(conf), goal, settings);
  }

  private Scheduler start(SparkConf properties) {
    JavaSparkContext started = ClusterOptions.start(properties);
    spark = started;
    return new SparkScheduler(started);
  }

  private Item itemOf(Verdict verdict) {
    Failure failure = verdict.failure();
    String skipped = verdict.state() == Verdict.State.SKIPPED ? verdict.reason() : null;
    return new Item(
        verdict.name(),
        verdict.state().label(),
        verdict.time().toMillis() / 1e3,
        conf.folder(out).folder(verdict.name()).location(),
        failure == null ? skipped : failure.message());
  }

  /** The highest exit code wins, so a scheduler that retries on 3 sees it. */
  private static void requireNoFailure(List<Verdict> verdicts) {
    List<Verdict> failed = verdicts.stream().filter(verdict -> verdict.failure() != null).toList();
    Optional<Failure> worst =
        failed.stream()
            .map(Verdict::failure)
            .filter(Objects::nonNull)
            .max(Comparator.comparing(Failure::kind));
    if (worst.isPresent()) {
      String names =
          failed.stream().map(Verdict::name).map(Printable::of).collect(Collectors.joining(", "));
      throw worst.get().in("Not proved: " + names).toException();
    }
  }
}
