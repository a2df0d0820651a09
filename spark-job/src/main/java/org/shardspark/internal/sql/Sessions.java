package org.shardspark.internal.sql;

import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.settings.Settings;
import scala.jdk.javaapi.CollectionConverters;

/** What the job takes from a session of Spark SQL. */
public final class Sessions {
  private Sessions() {}

  public static JavaSparkContext contextOf(SparkSession session) {
    try {
      return JavaSparkContext.fromSparkContext(session.sparkContext());
    } catch (UnsupportedOperationException e) {
      throw new BadInputException(
          "This is a session of Spark Connect, which cannot run Shardspark's tasks. Start a classic one, with --master in place of --remote.",
          e);
    }
  }

  /** Those that were set after the context had started, too. */
  public static void addSettings(SparkSession session, SparkConf conf) {
    CollectionConverters.asJava(session.conf().getAll())
        .forEach(
            (key, value) -> {
              if (key.startsWith(Settings.PREFIX)) {
                conf.set(key, value);
              }
            });
  }
}
