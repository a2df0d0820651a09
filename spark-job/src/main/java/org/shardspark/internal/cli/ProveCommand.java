package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.util.Locale;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.request.BatchRequest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.ProgramRequest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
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
  @Parameters(paramLabel = "BATCH", arity = "0..1", description = "The batch's folder or URI.")
  private @Nullable String batch;

  @Mixin private GuestOptions guest;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder, or that of an earlier run on the same input.")
  private String out;

  @Mixin private GoalOptions mode;
  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    if (batch != null && !guest.areGiven()) {
      proveBatch(batch);
    } else if (batch == null && guest.areGiven()) {
      proveProgram();
    } else {
      throw new ParameterException(
          spec.commandLine(), "Name either a BATCH, or a program with --elf and its --stdin");
    }
  }

  private void proveBatch(String location) {
    SparkConf properties = cluster.complete(conf.spark());
    BatchRequest job =
        new BatchRequest(
            conf.folder(location), conf.folder(out), goal(), SparkSettings.of(properties));
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      long start = System.nanoTime();
      report(job.run(new SparkScheduler(spark), spec.commandLine().getErr()::println), start);
    }
  }

  private void proveProgram() {
    SparkConf properties = cluster.completeForProgram(conf.spark());
    Settings settings = SparkSettings.of(properties);
    Guest program = guest.read(conf);
    ProgramRequest job = new ProgramRequest(program, conf.folder(out), mode.of(program), settings);
    // The head start is closed before Spark is, and also if Spark does not start.
    try (Resource headStart =
            ClusterOptions.provesAlone(properties)
                ? job.startEarly(ExecutorState.WARM, () -> ExecutorState.choose(settings, 0))
                : () -> {};
        JavaSparkContext spark = ClusterOptions.start(properties);
        headStart) {
      long start = System.nanoTime();
      Manifest manifest = job.run(new SparkScheduler(spark), spec.commandLine().getErr()::println);
      PrintWriter results = spec.commandLine().getOut();
      manifest
          .run()
          .cycles()
          .ifPresent(
              cycles -> results.printf(Locale.ROOT, "The program ran for %,d cycles.%n", cycles));
      report(manifest, start);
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
    if (goal().compresses()) {
      HadoopFolder proofs = conf.folder(out);
      String file = Goal.resultIn(proofs);
      String zkVm = file.equals(FileNames.PROOF) ? "SP1" : "OpenVM";
      spec.commandLine()
          .getOut()
          .println("The proof for %s's SDK is %s".formatted(zkVm, proofs.describe(file)));
    }
  }

  private Goal goal() {
    return mode.or(Goal.Mode.CORE);
  }
}
