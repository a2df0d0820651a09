package org.shardspark.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.ProgramRequest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "program",
    description =
        "Prove a program again and again in one Spark application, and time each request.")
final class BenchProgramCommand implements Runnable {
  @Mixin private GuestOptions guest;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder. It gets a folder of proofs for each request.")
  private String out;

  @Option(
      names = "--requests",
      paramLabel = "N",
      description = "How many to make, one after another. The default is 3.")
  private int requests = 3;

  @Option(
      names = "--then",
      paramLabel = "FILE",
      description =
          "A local file with --elf and the other options of a further program, one on a line. It"
              + " gets as many requests in the same application. Repeat it for each.")
  private List<Path> further = new ArrayList<>();

  @Mixin private GoalOptions mode;
  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  /**
   * @param startMillis when it was made, since the epoch
   * @param prepareSeconds the part of {@code seconds} before the job's start, from which the
   *     manifest's timelines count
   */
  private record Request(String proofs, long startMillis, double prepareSeconds, double seconds) {}

  @Override
  public void run() {
    if (requests < 1) {
      throw new BadInputException("--requests is " + requests + ". Give at least 1.");
    }
    HadoopFolder folders = conf.folder(out);
    if (!folders.list().isEmpty()) {
      throw new BadInputException(
          folders
              + " is not empty, and a resumed request would not be timed whole. Name a new one.");
    }
    List<GuestOptions> programs =
        Stream.concat(Stream.of(guest), further.stream().map(BenchProgramCommand::optionsIn))
            .toList();
    SparkConf properties = cluster.completeForProgram(conf.spark());
    Settings settings = SparkSettings.of(properties);
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      for (int i = 0; i < programs.size() * requests; i++) {
        Request timed =
            time(spark, programs.get(i / requests), folders.folder(Integer.toString(i)), settings);
        spec.commandLine().getOut().println(JsonReport.of("shardspark-request", timed));
      }
    }
  }

  private static GuestOptions optionsIn(Path file) {
    try {
      return CommandLine.populateCommand(
          new GuestOptions(), Files.readAllLines(file).toArray(String[]::new));
    } catch (IOException | ParameterException e) {
      throw new BadInputException(
          "%s cannot be read as a program's options, one on a line: %s"
              .formatted(file, e.getMessage()));
    }
  }

  private Request time(
      JavaSparkContext spark, GuestOptions program, HadoopFolder proofs, Settings settings) {
    Instant start = Instant.now();
    ProgramRequest job =
        new ProgramRequest(program.read(conf), proofs, mode.or(Goal.Mode.CORE), settings);
    double prepared = secondsSince(start);
    var unused = job.run(new SparkScheduler(spark), spec.commandLine().getErr()::println);
    return new Request(proofs.location(), start.toEpochMilli(), prepared, secondsSince(start));
  }

  private static double secondsSince(Instant start) {
    return Duration.between(start, Instant.now()).toMillis() / 1e3;
  }
}
