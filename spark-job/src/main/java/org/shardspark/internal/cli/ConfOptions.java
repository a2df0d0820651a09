package org.shardspark.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Option;

/** The options of every command that give Spark's and Hadoop's properties. */
final class ConfOptions {
  static final String DEPLOY_MODE = "spark.submit.deployMode";

  /** On Kubernetes, a second spark-submit starts the driver inside its pod, in client mode. */
  private static final String IN_DRIVER_POD = "spark.kubernetes.submitInDriver";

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

  private @Nullable Configuration hadoop;

  SparkConf spark() {
    SparkConf conf = new SparkConf();
    // spark-submit has read the file already, on a machine that need not be this one.
    if (file != null && !conf.contains(DEPLOY_MODE)) {
      read(file).forEach(conf::set);
    }
    properties.forEach(conf::set);
    return conf;
  }

  /** As Spark configures it for the executors, AWS's variables included. */
  Configuration hadoop() {
    if (hadoop == null) {
      hadoop = SparkHadoopUtil.get().newConfiguration(spark());
    }
    return hadoop;
  }

  HadoopFolder folder(String location) {
    HadoopFolder folder = HadoopFolder.at(location, hadoop());
    if (driverIsOnCluster(spark()) && isInWorkingDirectory(location, folder)) {
      throw new BadInputException(
          "'%s' is relative to the driver's scratch folder on the cluster. Give an absolute path or a URI."
              .formatted(location));
    }
    return folder;
  }

  private static boolean driverIsOnCluster(SparkConf conf) {
    return conf.get(DEPLOY_MODE, "client").equals("cluster")
        || conf.getBoolean(IN_DRIVER_POD, false);
  }

  private static boolean isInWorkingDirectory(String location, HadoopFolder folder) {
    return folder.uri().getScheme().equals("file")
        && !location.startsWith("/")
        && !location.startsWith("file:/");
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
