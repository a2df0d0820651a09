package org.shardspark.internal.cli;

import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.request.CheckRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Find the constraints that fail in a batch, and the lookups that do not balance.")
final class CheckCommand implements Callable<Integer> {
  @Parameters(paramLabel = "BATCH", description = "The batch's folder or URI.")
  private String location;

  @Option(names = "--json", description = "Print the report as JSON.")
  private boolean json;

  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    SparkConf properties = cluster.complete(conf.spark());
    CheckRequest job = new CheckRequest(conf.folder(location), SparkSettings.of(properties));
    CheckReport report;
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      report = job.run(new SparkScheduler(spark), spec.commandLine().getErr()::println);
    }
    spec.commandLine().getOut().println(json ? asJson(report) : report.text());
    if (!report.valid()) {
      throw new InvalidException(report.text().lines().findFirst().orElseThrow());
    }
    return 0;
  }

  private static String asJson(CheckReport report) {
    return JsonReport.of("shardspark-check", report).put("valid", report.valid()).toPrettyString();
  }
}
