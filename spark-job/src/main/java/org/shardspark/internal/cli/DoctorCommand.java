package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.doctor.Checkup;
import org.shardspark.internal.doctor.Doctor;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.settings.Settings;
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
    Settings settings = SparkSettings.of(properties);
    PrintWriter out = spec.commandLine().getOut();
    Consumer<String> progress = spec.commandLine().getErr()::println;
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      report(Doctor.examine(spark, settings, progress), out);
      if (settings.split() > 1) {
        out.printf(
            Locale.ROOT,
            "An exchange among the %d members of a split takes %.2f ms.%n",
            settings.split(),
            Doctor.timeExchange(spark, settings, progress));
      }
    }
  }

  private static void report(List<Checkup> checkups, PrintWriter out) {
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
