package org.shardspark.internal.cli;

import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.grumpkinjob.Cluster;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFile;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands under {@code grumpkin} share. */
final class CurveOptions {
  @Mixin private ClusterOptions options;
  @Mixin private ConfOptions conf;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  HadoopFolder place(String location) {
    return conf.folder(location);
  }

  HadoopFile file(String location) {
    return new HadoopFile(place(location));
  }

  void onCluster(Consumer<Cluster> work) {
    if (spec.commandLine().getParseResult().hasMatchedOption("--split")) {
      throw new ParameterException(
          spec.commandLine(), "--split is for proofs. Set " + Settings.PARTITIONS + " instead");
    }
    SparkConf properties = options.complete(conf.spark());
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      work.accept(
          new Cluster(spark, SparkSettings.of(properties), spec.commandLine().getErr()::println));
    }
  }

  void print(String result) {
    spec.commandLine().getOut().println(result);
  }
}
