package org.shardspark.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Option;

/** The options of every command that give Spark's and Hadoop's properties. */
final class ConfOptions {
  private static final String HADOOP_PREFIX = "spark.hadoop.";

  @Option(
      names = "--conf",
      paramLabel = "K=V",
      description = "A Spark property. Those under spark.hadoop. configure storage.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = "--properties-file",
      paramLabel = "FILE",
      description = "Spark properties, one a line. --conf overrides them.")
  private @Nullable Path file;

  SparkConf spark() {
    SparkConf conf = new SparkConf();
    // spark-submit has read the file already, on a machine that need not be this one.
    if (file != null && !conf.contains("spark.submit.deployMode")) {
      read(file).forEach(conf::set);
    }
    properties.forEach(conf::set);
    return conf;
  }

  HadoopFolder folder(String location) {
    Configuration hadoop = new Configuration();
    for (var property : spark().getAllWithPrefix(HADOOP_PREFIX)) {
      hadoop.set(property._1(), property._2());
    }
    return HadoopFolder.at(location, hadoop);
  }

  private static Map<String, String> read(Path file) {
    try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
      return BuiltInConf.parse(in);
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInputException(
          "%s cannot be read as Spark properties (%s). Check the path and the file."
              .formatted(file, e),
          e);
    }
  }
}
