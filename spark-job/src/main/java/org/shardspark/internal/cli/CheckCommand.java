package org.shardspark.internal.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.driver.CheckJob;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.failure.InvalidException;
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
  private static final String FORMAT = "shardspark-check";
  private static final int VERSION = 1;

  @Parameters(paramLabel = "BATCH", description = "The batch's folder or URI.")
  private String location;

  @Option(names = "--json", description = "Print the report as JSON.")
  private boolean json;

  @Mixin private ClusterOptions cluster;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public Integer call() throws JsonProcessingException {
    SparkConf properties = cluster.complete(conf.spark());
    CheckJob job = new CheckJob(conf.folder(location), Settings.of(properties));
    CheckReport report;
    try (JavaSparkContext spark = ClusterOptions.start(properties)) {
      report = job.run(spark, spec.commandLine().getErr()::println);
    }
    spec.commandLine().getOut().println(json ? asJson(report) : report.text());
    if (!report.valid()) {
      throw new InvalidException(report.text().lines().findFirst().orElseThrow());
    }
    return 0;
  }

  private static String asJson(CheckReport report) throws JsonProcessingException {
    ObjectMapper mapper = new ObjectMapper();
    ObjectNode members = mapper.valueToTree(report);
    ObjectNode document =
        mapper
            .createObjectNode()
            .put("format", FORMAT)
            .put("version", VERSION)
            .put("valid", report.valid());
    return mapper.writerWithDefaultPrettyPrinter().writeValueAsString(document.setAll(members));
  }
}
