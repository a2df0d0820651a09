package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code spark-submit} and a standalone cluster, of each Spark that the build names. */
@EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
class SubmitIT {
  private static final String EACH_SPARK = "org.shardspark.it.SparkHome#all";
  private static final String ON_THE_CLUSTER = "--deploy-mode=cluster";
  private static final Map<SparkHome, StandaloneCluster> CLUSTERS = new HashMap<>();

  @TempDir static Path shared;
  private static CleanRun clean;

  @TempDir Path out;

  @BeforeAll
  static void proveLocally() throws IOException {
    clean = CleanRun.in(shared);
  }

  @AfterAll
  static void stopTheClusters() {
    CLUSTERS.values().forEach(StandaloneCluster::close);
  }

  @ParameterizedTest
  @MethodSource(EACH_SPARK)
  void provesInClientModeWithoutSparksChatter(SparkHome spark) throws IOException {
    StandaloneCluster cluster = clusterOf(spark);

    Outcome outcome = run(cluster.prove(clean.batch(), out, StandaloneCluster.BOTH_WORKERS));

    outcome.expect(0, "Executor 0 on", "Executor 1 on", "[4/4]");
    assertThat(outcome.out()).startsWith("Proved and verified 4 shards");
    assertThat(outcome.err()).doesNotContain("INFO");
    clean.assertSameAs(out);
  }

  @ParameterizedTest
  @MethodSource(EACH_SPARK)
  void provesInClusterMode(SparkHome spark) throws IOException {
    StandaloneCluster cluster = clusterOf(spark);

    Outcome outcome = run(cluster.prove(clean.batch(), out, ON_THE_CLUSTER));

    assertThat(cluster.driverLogs()).anyMatch(log -> log.contains("Proved and verified 4 shards"));
    outcome.expect(0, "FINISHED");
    clean.assertSameAs(out);
  }

  @ParameterizedTest
  @MethodSource(EACH_SPARK)
  void aDriverThatFailsOnTheClusterFailsTheCommand(SparkHome spark) throws IOException {
    StandaloneCluster cluster = clusterOf(spark);

    run(cluster.prove(clean.batch(), "relative", ON_THE_CLUSTER))
        .expect(3, "FAILED", "its log on the cluster");

    assertThat(cluster.driverLogs()).anyMatch(log -> log.contains("Give an absolute path"));
  }

  private static StandaloneCluster clusterOf(SparkHome spark) throws IOException {
    StandaloneCluster cluster = CLUSTERS.get(spark);
    if (cluster == null) {
      cluster = new StandaloneCluster(spark, Files.createTempDirectory(shared, "cluster"));
      CLUSTERS.put(spark, cluster);
    }
    return cluster;
  }
}
