package org.shardspark.internal.cli;

import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.driver.ProveJob;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "prove", description = "Prove every shard of a batch, or resume a run.")
final class ProveCommand implements Runnable {
  @Parameters(paramLabel = "BATCH", description = "The batch's folder or URI.")
  private String batch;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder, or that of an earlier run on this batch.")
  private String out;

  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    SparkConf properties = cluster.complete(conf.spark());
    HadoopFolder folder = conf.folder(out);
    ProveJob job = ProveJob.prepare(conf.folder(batch), folder);
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      long start = System.nanoTime();
      Manifest manifest =
          job.run(spark, Settings.of(properties), spec.commandLine().getErr()::println);
      spec.commandLine()
          .getOut()
          .printf(
              "Proved and verified %s in %s: %s%n",
              Words.count(manifest.shards().size(), "shard"),
              Words.time((System.nanoTime() - start) / 1e6),
              folder);
    }
  }
}
