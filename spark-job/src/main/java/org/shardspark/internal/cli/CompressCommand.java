package org.shardspark.internal.cli;

import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.request.CompressRequest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compress",
    description =
        "Add one proof of the whole run to a folder of a program's core proofs, or resume that.")
final class CompressCommand implements Runnable {
  @Parameters(paramLabel = "DIR", description = "The proof folder, or its URI.")
  private String folder;

  @Mixin private GoalOptions goal;
  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    SparkConf properties = cluster.complete(conf.spark());
    HadoopFolder proofs = conf.folder(folder);
    CompressRequest job =
        new CompressRequest(proofs, goal.or(Goal.Mode.COMPRESSED), SparkSettings.of(properties));
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      long start = System.nanoTime();
      Manifest manifest = job.run(new SparkScheduler(spark), spec.commandLine().getErr()::println);
      spec.commandLine()
          .getOut()
          .printf(
              "Made one verified proof of %s in %s: %s%n",
              Words.count(manifest.shards().size(), "shard"),
              Words.time((System.nanoTime() - start) / 1e6),
              proofs.describe(Goal.resultIn(proofs)));
    }
  }
}
