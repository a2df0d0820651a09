package org.shardspark.internal.cli;

import java.net.URI;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.SparkConf;

/** The driver's log, as {@code conf/log4j2.properties} sets it. */
final class Logging {
  private static final String LEVEL = "shardspark.log.level";

  private Logging() {}

  static void start(boolean verbose) {
    if (verbose) {
      System.setProperty(LEVEL, "info");
    }
    // Under spark-submit, Spark would otherwise replace our settings when it first logs.
    new SparkConf(false).initializeLogIfNecessary(/* isInterpreter= */ false, /* silent= */ true);
    Configurator.reconfigure(URI.create(BuiltInConf.url("log4j2.properties").toString()));
  }
}
