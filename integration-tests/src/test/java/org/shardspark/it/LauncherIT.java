package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.ROOT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.bridge.BridgeFinder;

/** What the launcher tells {@code spark-submit}, which here is a script that prints it. */
class LauncherIT {
  @TempDir Path home;

  @BeforeEach
  void installTheScript() throws IOException {
    install("printf '%s\\n' \"heap=$SPARK_DRIVER_MEMORY\" \"$@\"");
  }

  @Test
  void sparksOptionsGoToSparkAndTheRestToTheJob() {
    List<String> told =
        submit("prove", "a b", "--conf", "spark.a=x=y z", "--master=yarn", "--out", "c")
            .expect(0)
            .out()
            .lines()
            .toList();

    assertThat(told)
        .containsSequence("--master", "yarn")
        .containsSequence("--conf", "spark.a=x=y z")
        .endsWith(System.getProperty("shardspark.jar"), "prove", "a b", "--out", "c");
  }

  @Test
  void onlyADriverThatProvesGetsALargeHeap() throws IOException {
    assertThat(submit("doctor").out()).containsPattern("heap=\\d+m");

    Path conf = Files.createDirectory(home.resolve("conf"));
    Files.writeString(conf.resolve("spark-defaults.conf"), "spark.master  yarn\r\n");
    Path file = Files.writeString(home.resolve("my.conf"), "spark.master=spark://host:1\n");

    assertThat(submit("doctor").out().lines()).contains("heap=", "yarn");
    assertThat(submit("doctor", "--properties-file", file).out().lines())
        .contains("heap=", "spark://host:1", "--load-spark-defaults");
  }

  @ParameterizedTest
  @CsvSource({
    "--master=mesos, 'is no master'",
    "--deploy-mode=remote, 'is no deploy mode'",
    "--deploy-mode=cluster, 'needs a cluster'",
    "--properties-file=missing.conf, 'missing.conf cannot be read'",
    "--conf=spark.a, 'KEY=VALUE'"
  })
  void wrongUsageIsNotLeftToSpark(String option, String sentence) {
    assertThat(submit("doctor", option).expect(2, sentence).out()).isEmpty();
  }

  @Test
  void aSubmissionThatEndsWithNoWordOfSuccessHasFailed() {
    submit("doctor", "--master=yarn", "--deploy-mode=cluster").expect(3, "the driver failed");
  }

  @Test
  void aSignalEndsTheWaitAndSparkSubmit() throws IOException {
    install("echo waiting; exec tail -f /dev/null");
    try (Running job =
        Running.start(launcher("doctor", "--master=yarn", "--deploy-mode=cluster"))) {
      job.awaitLog("waiting");
      ProcessHandle sparkSubmit = job.process().children().findAny().orElseThrow();

      job.process().destroy();

      job.outcome().expect(143, "The driver goes on");
      Running.patiently().until(() -> !sparkSubmit.isAlive());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1.8, 4.0.2, 2, 'Spark 4.0 does not run on JDK 8, so set JAVA_HOME to JDK 17 or 21.'",
    "25, 4.1.3, 2, 'Spark 4.1 does not run on JDK 25'",
    "24, 4.10.0, 2, 'JDK 17 or 21 or 25.'",
    "17, 3.5.6, 2, 'Spark 3.5 is too old'",
    "21, 4.0.2, 0, ''",
    "25, 4.2.0, 0, ''"
  })
  void aJdkMustBeOneThatSparkSupports(String jdk, String spark, int code, String sentence)
      throws IOException {
    install("java", "echo '    java.specification.version = %s' >&2".formatted(jdk));
    Files.createFile(
        Files.createDirectory(home.resolve("jars")).resolve("spark-core_2.13-" + spark + ".jar"));
    Files.writeString(
        Files.createDirectory(home.resolve("conf")).resolve("spark-env.sh"), "JAVA_HOME=" + home);

    submit("doctor").expect(code, sentence);
  }

  @Test
  void aSignalDuringTheBuildIsNoFailureOfIt(@TempDir Path checkout) throws IOException {
    Path started = home.resolve("started");
    install("mvn", "touch '%s'; exec tail -f /dev/null".formatted(started));
    try (Running job = Running.start(launcherThatBuilds(checkout))) {
      job.runUntil(() -> Files.exists(started));
      ProcessHandle maven = job.process().children().findAny().orElseThrow();

      job.process().destroy();

      assertThat(job.outcome().expect(143, "Interrupted by SIGTERM").err()).doesNotContain("fail");
      assertThat(maven.isAlive()).isFalse();
    }
  }

  /** A jar that is named need not be of this checkout, so its bridge might not fit. */
  @Test
  void aLauncherThatBuildsTheJarOffersToBuildTheBridge(@TempDir Path checkout) throws IOException {
    install("echo \"$%s\"".formatted(BridgeFinder.BUILDER));
    install(
        "mvn",
        "touch pom.xml spark-job/pom.xml spark-job/target/shardspark.jar; mkdir -p gpu-kernels/src/main");

    assertThat(Commands.run(launcherThatBuilds(checkout)).expect(0).out().strip())
        .isEqualTo(checkout.toRealPath().resolve("submit/build-bridge").toString());
    assertThat(submit("doctor").expect(0).out()).isBlank();
  }

  private ProcessBuilder launcherThatBuilds(Path checkout) {
    Commands.program("cp", "-r", ROOT.resolve("submit"), ROOT.resolve("conf"), checkout).expect(0);
    ProcessBuilder launcher = launcher().command(checkout + "/submit/shardspark", "doctor");
    launcher.environment().remove("SHARDSPARK_JAR");
    launcher.environment().put("NVCC", "unused");
    launcher.environment().put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    return launcher;
  }

  private void install(String commands) throws IOException {
    install("spark-submit", commands);
  }

  private void install(String program, String commands) throws IOException {
    Scripts.write(home.resolve("bin").resolve(program), commands);
  }

  private Outcome submit(Object... arguments) {
    return Commands.run(launcher(arguments));
  }

  private ProcessBuilder launcher(Object... arguments) {
    ProcessBuilder launcher = Commands.launcherProcess(arguments);
    launcher.environment().keySet().removeIf(name -> name.startsWith("SPARK_"));
    launcher.environment().put("SPARK_HOME", home.toString());
    return launcher;
  }
}
