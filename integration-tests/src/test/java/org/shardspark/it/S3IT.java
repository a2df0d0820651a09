package org.shardspark.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;

/** A batch and its proofs on an S3 server that checks signatures. */
@EnabledIfSystemProperty(named = S3Server.PROPERTY, matches = ".+")
class S3IT {
  @TempDir static Path shared;
  private static CleanRun clean;
  @AutoClose private static S3Server server;
  @AutoClose private static FileSystem bucket;
  private static RemoteFolder batch;

  @TempDir Path copy;

  @BeforeAll
  static void startTheServer() throws IOException {
    server = new S3Server(Files.createDirectory(shared.resolve("s3")));
    clean = CleanRun.in(shared);
    bucket = server.bucket();
    batch = RemoteFolder.at(bucket, "/batch");
    batch.upload(clean.batch());
  }

  @Test
  void provesResumesAndVerifies() throws IOException {
    RemoteFolder out = RemoteFolder.at(bucket, "/proofs");
    prove(out).expect(0);
    out.delete(FileNames.MANIFEST);
    out.delete(FileNames.proof(1));
    out.damage(FileNames.proof(2));

    assertThat(prove(out).expect(0).keptShards()).containsExactlyInAnyOrder(0, 3);

    Commands.verify(out, clean.batch(), server.options(server.secretKey)).expect(0);
    clean.assertSameAs(out.download(copy));
  }

  @Test
  void holdsTheStateOfAService() throws IOException {
    ServedProgram.assertServesFrom(
        RemoteFolder.at(bucket, "/state"), copy, server.options(server.secretKey));
  }

  @Test
  void provesAProgramWhileItRuns() throws IOException {
    BatchProgram.assertStreamsTo(
        RemoteFolder.at(bucket, "/program"), copy, server.options(server.secretKey));
  }

  @Test
  void oneOfSeveralRunsGetsAPlace() {
    RemoteRaces.assertOneWinsEach(RemoteFolder.at(bucket, "/races"));
  }

  @Test
  void aRefusalAndItsStackTraceHoldNoCredentials() throws ClassNotFoundException {
    String wrongKey = UUID.randomUUID().toString();
    ProcessBuilder launcher =
        Commands.launcherProcess(
            "prove", batch, "--out", copy, "--verbose", server.options(wrongKey));
    launcher.environment().put("SPARK_DIST_CLASSPATH", String.join(":", S3Server.connectorJars()));

    Outcome outcome = Commands.run(launcher);

    assertThat(outcome.code()).isIn(2, 3);
    assertThat(outcome.out() + outcome.err())
        .contains("shardspark: ", batch.toString(), "Status Code: 403", "\tat ")
        .doesNotContain(server.accessKey, wrongKey);
  }

  /** In cluster mode, where the command line passes through the master and a worker. */
  @Test
  @EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
  void credentialsReachNoLogAndNoProofFolder(@TempDir Path work, @TempDir Path events)
      throws IOException, ClassNotFoundException {
    RemoteFolder out = RemoteFolder.at(bucket, "/logged");
    List<String> texts = new ArrayList<>();
    try (StandaloneCluster cluster = new StandaloneCluster(SparkHome.first(), work)) {
      Outcome outcome =
          Commands.run(
              cluster.prove(
                  batch,
                  out,
                  List.of("--deploy-mode=cluster", "--verbose"),
                  server.options(server.secretKey),
                  "--conf=spark.jars=local:" + String.join(",local:", S3Server.connectorJars()),
                  "--conf=spark.logConf=true",
                  "--conf=spark.eventLog.enabled=true",
                  "--conf=spark.eventLog.compress=false",
                  "--conf=spark.eventLog.dir=" + events));
      assertThat(outcome.code()).as("the exit code after %s", cluster.driverLogs()).isZero();
      assertThat(cluster.daemonLogs()).anyMatch(S3IT::namesTheSecretKey);
      assertThat(cluster.driverLogs()).singleElement().matches(S3IT::namesTheSecretKey);
      assertThat(cluster.executorLogs()).anyMatch(log -> log.contains("Finished task"));
      texts.add(outcome.out() + outcome.err());
      texts.addAll(cluster.daemonLogs());
      texts.addAll(cluster.driverLogs());
      texts.addAll(cluster.executorLogs());
    }
    clean.assertSameAs(out.download(copy));
    assertThat(filesIn(events)).anyMatch(S3IT::namesTheSecretKey);
    texts.addAll(filesIn(events));
    texts.addAll(filesIn(copy));

    assertThat(texts.stream().flatMap(String::lines))
        .filteredOn(line -> line.contains(server.accessKey) || line.contains(server.secretKey))
        .isEmpty();
  }

  /** Such a log would hold the value too, were it not hidden. */
  private static boolean namesTheSecretKey(String log) {
    return log.contains("fs.s3a.secret.key");
  }

  private static List<String> filesIn(Path folder) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        texts.add(Files.readString(file, ISO_8859_1));
      }
    }
    return texts;
  }

  private static Outcome prove(RemoteFolder out) {
    return shardspark(
        "prove", batch, "--out", out, "--device=cpu", server.options(server.secretKey));
  }
}
