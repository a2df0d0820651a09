package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code spark-submit} and a standalone cluster, of each Spark that the build names. */
@EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
@ParameterizedClass
@MethodSource("org.shardspark.it.SparkHome#all")
@SuppressWarnings("NullAway.Init") // It knows nothing of parameterized classes.
class SubmitIT {
  private static final String ON_THE_CLUSTER = "--deploy-mode=cluster";

  @TempDir static Path shared;
  private static CleanRun clean;
  private static StandaloneCluster cluster;

  @Parameter SparkHome spark;
  @TempDir Path out;

  @BeforeAll
  static void proveLocally() throws IOException {
    clean = CleanRun.in(shared);
  }

  @BeforeParameterizedClassInvocation
  static void startTheCluster(SparkHome spark) throws IOException {
    cluster = new StandaloneCluster(spark, Files.createTempDirectory(shared, "cluster"));
  }

  @AfterParameterizedClassInvocation
  static void stopTheCluster() {
    cluster.close();
  }

  @Test
  void provesInClientModeWithoutSparksChatter() {
    Outcome outcome = run(cluster.prove(clean.batch(), out, StandaloneCluster.BOTH_WORKERS));

    outcome.expect(0, "Executor 0 on", "Executor 1 on", "[4/4]");
    assertThat(outcome.out()).startsWith("Proved and verified 4 shards");
    assertThat(outcome.err()).doesNotContain("INFO");
    clean.assertSameAs(out);
  }

  @Test
  void provesInClusterMode() throws IOException {
    Outcome outcome = run(cluster.prove(clean.batch(), out, ON_THE_CLUSTER));

    assertThat(cluster.driverLogs()).anyMatch(log -> log.contains("Proved and verified 4 shards"));
    outcome.expect(0, "FINISHED");
    clean.assertSameAs(out);
  }

  @Test
  void aDriverThatFailsOnTheClusterFailsTheCommand() throws IOException {
    run(cluster.prove(clean.batch(), "relative", ON_THE_CLUSTER))
        .expect(3, "FAILED", "its log on the cluster");

    assertThat(cluster.driverLogs()).anyMatch(log -> log.contains("Give an absolute path"));
  }
}
