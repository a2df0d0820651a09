package org.shardspark.it;

import static org.shardspark.it.Commands.ROOT;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** {@code conf/yarn.conf} on Hadoop's mini cluster, whose node offers a GPU that is not there. */
@EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
class YarnIT {
  private static final Map<String, String> ONE_GPU_NODE =
      Map.of(
          "yarn.resource-types", "yarn.io/gpu",
          "yarn.nodemanager.resource-type.yarn.io/gpu", "1",
          "yarn.scheduler.maximum-allocation-vcores", "8",
          "yarn.scheduler.capacity.resource-calculator",
              "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
          "yarn.scheduler.capacity.root.queues", "default",
          "yarn.scheduler.capacity.root.default.capacity", "100",
          "yarn.nodemanager.disk-health-checker.enable", "false",
          "yarn.resourcemanager.bind-host", "127.0.0.1",
          "yarn.nodemanager.bind-host", "127.0.0.1");

  @TempDir Path work;

  @Test
  void provesInClusterMode() throws IOException {
    SparkHome spark = SparkHome.first();
    CleanRun clean = CleanRun.in(work);
    Path out = work.resolve("proofs");
    try (MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1)) {
      Configuration hadoop = new YarnConfiguration();
      ONE_GPU_NODE.forEach(hadoop::set);
      yarn.init(hadoop);
      yarn.start();
      ProcessBuilder launcher =
          spark.launcher(
              List.of("prove", clean.batch(), "--out", out, "--device=cpu"),
              List.of("--master=yarn", "--deploy-mode=cluster"),
              List.of("--properties-file", ROOT.resolve("conf/yarn.conf")),
              "--conf=spark.yarn.dist.files=" + ROOT.resolve("conf/find-gpus"),
              "--conf=spark.yarn.jars=local:" + spark.folder().resolve("jars/*"),
              "--conf=spark.yarn.stagingDir=" + work,
              "--conf=spark.executor.instances=1",
              "--conf=spark.executor.memory=512m",
              "--conf=spark.executor.memoryOverhead=512m",
              "--conf=spark.executorEnv.CUDA_VISIBLE_DEVICES=0",
              inContainers(SparkHome.ENVIRONMENT));
      launcher.environment().put("HADOOP_CONF_DIR", write(yarn.getConfig()).toString());

      Commands.run(launcher).expect(0, "final status: SUCCEEDED");
    }
    clean.assertSameAs(out);
  }

  private static List<String> inContainers(Map<String, String> environment) {
    return Stream.of("--conf=spark.yarn.appMasterEnv.", "--conf=spark.executorEnv.")
        .flatMap(prefix -> environment.entrySet().stream().map(variable -> prefix + variable))
        .toList();
  }

  private Path write(Configuration hadoop) throws IOException {
    Path folder = Files.createDirectory(work.resolve("hadoop"));
    try (OutputStream out = Files.newOutputStream(folder.resolve("yarn-site.xml"))) {
      hadoop.writeXml(out);
    }
    return folder;
  }
}
