package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.shardspark.it.Commands.run;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** {@code spark-submit} and a standalone cluster, of each Spark that the build names. */
class SubmitIT {
  private static final String ON_THE_CLUSTER = "--deploy-mode=cluster";

  private static CleanRun clean;
  @TempDir static Path work;

  @BeforeAll
  static void proveLocally() throws IOException {
    clean = CleanRun.in(work);
  }

  /** A stream is closed after its last test, and its cluster with it. */
  @TestFactory
  Stream<DynamicTest> onEachSpark() {
    return SparkHome.allOrSkip().stream().flatMap(SubmitIT::tests);
  }

  private static Stream<DynamicTest> tests(SparkHome spark) {
    StandaloneCluster cluster = new StandaloneCluster(spark, newFolder());
    return Stream.of(
            dynamicTest("client mode on " + spark, () -> provesInClientMode(cluster)),
            dynamicTest("cluster mode on " + spark, () -> provesInClusterMode(cluster)),
            dynamicTest("a failed driver on " + spark, () -> reportsAFailedDriver(cluster)))
        .onClose(cluster::close);
  }

  private static void provesInClientMode(StandaloneCluster cluster) {
    Path out = newFolder();

    Outcome outcome = run(cluster.prove(clean.batch(), out));

    outcome.expect(0, "Executor 0 on", "Executor 1 on", "[4/4]");
    assertThat(outcome.out()).startsWith("Proved and verified 4 shards");
    clean.assertSameAs(out);
  }

  private static void provesInClusterMode(StandaloneCluster cluster) throws IOException {
    Path out = newFolder();

    run(cluster.prove(clean.batch(), out, ON_THE_CLUSTER)).expect(0, "FINISHED");

    clean.assertSameAs(out);
    assertThat(cluster.driverLogs()).anyMatch(log -> log.contains("Proved and verified 4 shards"));
  }

  private static void reportsAFailedDriver(StandaloneCluster cluster) throws IOException {
    run(cluster.prove(clean.batch(), "relative", ON_THE_CLUSTER))
        .expect(3, "FAILED", "its log on the cluster");

    assertThat(cluster.driverLogs()).anyMatch(log -> log.contains("Give an absolute path"));
  }

  private static Path newFolder() {
    try {
      return Files.createTempDirectory(work, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
