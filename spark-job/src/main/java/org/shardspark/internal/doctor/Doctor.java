package org.shardspark.internal.doctor;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.driver.Gangs;
import org.shardspark.internal.driver.TaskStream;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.Wire;

/** Examines every executor of a cluster. */
public final class Doctor {
  /** A round may miss the executors that register while it runs. */
  private static final int MAX_ROUNDS = 3;

  private Doctor() {}

  public static List<Checkup> examine(
      JavaSparkContext spark, Settings settings, Consumer<String> progress) {
    Map<String, Checkup> checkups = new TreeMap<>();
    for (int round = 0; round < MAX_ROUNDS && checkups.size() < executors(spark); round++) {
      // Spark deals tasks to its idle executors in turn, so each gets one.
      int tasks = executors(spark);
      try (TaskStream results =
          TaskStream.submit(
              spark,
              new TaskStream.Names("Examine the executors", task -> "The checkup"),
              tasks,
              task -> Wire.encode(Checkup.of(settings, task)),
              progress)) {
        for (int i = 0; i < tasks; i++) {
          Checkup checkup = Wire.decode(results.next().text(), Checkup.class);
          checkups.merge(
              checkup.executor(), checkup, (old, next) -> old.problem() != null ? old : next);
        }
      }
    }
    return List.copyOf(checkups.values());
  }

  /** The median time in which the driver adds up a round of one gang, in milliseconds. */
  public static double timeExchange(
      JavaSparkContext spark, Settings settings, Consumer<String> progress) {
    Gangs gangs = new Gangs(spark, settings, progress);
    DoubleSummaryStatistics medians = new DoubleSummaryStatistics();
    gangs
        .attempt(
            new TaskStream.Names("Time an exchange", task -> "The exchange"),
            Math.min(1, gangs.count()),
            (gang, task) -> Double.toString(gang.timeExchange(settings, task)),
            result -> medians.accept(Double.parseDouble(result.text())))
        .ifPresent(
            failure -> {
              throw new SystemException(failure, null);
            });
    return medians.getMax();
  }

  private static int executors(JavaSparkContext spark) {
    return Math.max(1, spark.sc().getExecutorIds().size());
  }
}
