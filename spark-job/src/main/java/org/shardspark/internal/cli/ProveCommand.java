package org.shardspark.internal.cli;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.driver.ProgramJob;
import org.shardspark.internal.driver.ProveJob;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "prove",
    description = "Prove every shard of a batch or a program, or resume a run.")
final class ProveCommand implements Runnable {
  private static final List<String> STDIN_FORMATS = List.of("auto", "bytes", "sp1");

  @Parameters(paramLabel = "BATCH", arity = "0..1", description = "The batch's folder or URI.")
  private @Nullable String batch;

  @Option(names = "--elf", paramLabel = "FILE", description = "An SP1 program, instead of a batch.")
  private @Nullable String elf;

  @Option(names = "--stdin", paramLabel = "FILE", description = "The program's input.")
  private @Nullable String stdin;

  @Option(
      names = "--stdin-format",
      paramLabel = "auto|bytes|sp1",
      description =
          "One buffer of bytes, or an SP1Stdin. The default, auto, takes a whole SP1Stdin as one.")
  private String stdinFormat = "auto";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder, or that of an earlier run on the same input.")
  private String out;

  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    if (!STDIN_FORMATS.contains(stdinFormat)) {
      throw new ParameterException(spec.commandLine(), "--stdin-format is auto, bytes or sp1");
    }
    if (batch != null && elf == null && stdin == null) {
      proveBatch(batch);
    } else if (batch == null && elf != null) {
      proveProgram(elf);
    } else {
      throw new ParameterException(
          spec.commandLine(), "Name either a BATCH, or a program with --elf and its --stdin");
    }
  }

  private void proveBatch(String location) {
    SparkConf properties = cluster.complete(conf.spark());
    ProveJob job = new ProveJob(conf.folder(location), conf.folder(out), Settings.of(properties));
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      long start = System.nanoTime();
      report(job.run(spark, spec.commandLine().getErr()::println), start);
    }
  }

  private void proveProgram(String location) {
    SparkConf properties = cluster.complete(conf.spark());
    Optional<ProgramJob.Stdin> input =
        Optional.ofNullable(stdin)
            .map(file -> new ProgramJob.Stdin(conf.folder(file), stdinFormat));
    ProgramJob job =
        new ProgramJob(conf.folder(location), input, conf.folder(out), Settings.of(properties));
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      long start = System.nanoTime();
      ProgramJob.Result result = job.run(spark, spec.commandLine().getErr()::println);
      spec.commandLine()
          .getOut()
          .printf(Locale.ROOT, "The program ran for %,d cycles.%n", result.cycles());
      report(result.manifest(), start);
    }
  }

  private void report(Manifest manifest, long startNanos) {
    spec.commandLine()
        .getOut()
        .printf(
            "Proved and verified %s in %s: %s%n",
            Words.count(manifest.shards().size(), "shard"),
            Words.time((System.nanoTime() - startNanos) / 1e6),
            conf.folder(out));
  }
}
