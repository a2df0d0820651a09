package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Local masters under {@code spark-submit}: where they listen, for whom, and how they end. */
@EnabledIfSystemProperty(named = SparkHome.PROPERTY, matches = ".+")
class LocalSubmitIT {
  private static final int ENDED_BY_SIGINT = 130;

  private static CleanRun clean;

  @TempDir Path work;

  @BeforeAll
  static void proveLocally(@TempDir Path shared) throws IOException {
    clean = CleanRun.in(shared);
  }

  @Test
  void throughTheLauncher() throws IOException {
    ProcessBuilder launcher = Commands.launcherProcess(stalling("local[1]"), prove());
    launcher.environment().put("SPARK_HOME", SparkHome.first().folder().toString());

    listensOnLoopbackUntilCtrlC(launcher);
  }

  @ParameterizedTest
  @MethodSource("org.shardspark.it.SparkHome#all")
  void withoutTheLauncher(SparkHome spark) throws IOException {
    // A worker writes under its home.
    Path home = Files.createDirectory(work.resolve("spark"));
    for (String name : List.of("bin", "jars")) {
      Files.createSymbolicLink(home.resolve(name), spark.folder().resolve(name));
    }
    ProcessBuilder submit =
        new SparkHome(home)
            .sparkClass(
                "org.apache.spark.deploy.SparkSubmit",
                stalling("local-cluster[1,1,1024]"),
                System.getProperty("shardspark.jar"),
                prove());

    listensOnLoopbackUntilCtrlC(submit);
  }

  @Test
  void aUserWithNoPasswdEntryProves() {
    List<String> nameless = List.of("unshare", "--map-user=54321", "--map-group=54321");
    assumeTrue(Commands.program("env", nameless, "true").code() == 0, "This needs unshare.");
    ProcessBuilder launcher = SparkHome.first().launcher(prove());
    launcher.command().addAll(0, nameless);

    Commands.run(launcher).expect(0);

    clean.assertSameAs(work.resolve("out"));
  }

  private List<Object> stalling(String master) {
    return List.of(
        "--master=" + master,
        "--conf=spark.jars=" + String.join(",", Trap.jars()),
        new Trap(work).option(),
        Fault.option(StallingDevice.class));
  }

  private List<Object> prove() {
    return List.of("prove", clean.batch(), "--out", work.resolve("out"), "--device=cpu");
  }

  /** A terminal signals the whole process group, which a shell's background job would ignore. */
  private void listensOnLoopbackUntilCtrlC(ProcessBuilder process) throws IOException {
    process.command(
        Commands.strings("setsid", "env", "--default-signal=INT", process.command()).toList());
    process.environment().putAll(SparkHome.ENVIRONMENT);
    process.environment().remove("SPARK_LOCAL_IP");
    try (Running job = Running.start(process)) {
      job.runUntil(new Trap(work)::hasSprung);
      Listeners.assertOnLoopback(job.process());

      Commands.program("bash", "-c", "kill -INT -- -" + job.process().pid()).expect(0);

      Outcome outcome = job.outcome().expect(ENDED_BY_SIGINT);
      assertThat(outcome.out()).isEmpty();
      assertThat(outcome.err())
          .containsOnlyOnce("shardspark: ")
          .endsWith(
              "Interrupted by SIGINT; run the same command again to resume from the finished proofs.\n");
    }
    clean.assertResumes(work.resolve("out"));
  }
}
