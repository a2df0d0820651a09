package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.driver.Doctor;
import org.shardspark.internal.executor.Checkup;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.report.SystemException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description =
        "Report Java, Spark, driver and card on every executor, and prove a little there.")
final class DoctorCommand implements Runnable {
  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    SparkConf properties =
        cluster
            .complete(conf.spark())
            .setIfMissing("spark.scheduler.minRegisteredResourcesRatio", "1");
    List<Checkup> checkups;
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      checkups =
          Doctor.examine(spark, Settings.of(properties), spec.commandLine().getErr()::println);
    }
    PrintWriter out = spec.commandLine().getOut();
    for (Checkup checkup : checkups) {
      out.println(checkup.executor());
      checkup.findings().forEach(finding -> out.println("  " + finding));
      if (checkup.problem() != null) {
        out.println("  It cannot prove. " + checkup.problem());
      }
    }
    for (Checkup checkup : checkups) {
      if (checkup.problem() != null) {
        throw new SystemException(checkup.executor() + " cannot prove. " + checkup.problem(), null);
      }
    }
  }
}
