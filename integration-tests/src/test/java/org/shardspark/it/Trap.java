package org.shardspark.it;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.awaitility.Awaitility;
import org.hamcrest.Matcher;
import org.shardspark.internal.settings.Settings;

/**
 * Holds the first thread that enters it, in any JVM, so that a test can strike at an exact moment.
 * Later ones pass. Its state is in a folder.
 */
record Trap(Path folder) {
  /** A Hadoop property, so that both file systems and tasks can read it. */
  static final String FOLDER = "test.trap.folder";

  /** What a JVM needs to enter a trap. */
  static List<String> jars() {
    return List.of(
        System.getProperty("shardspark.testJar"),
        Commands.jarOf(Awaitility.class),
        Commands.jarOf(Matcher.class));
  }

  String option() {
    return "--conf=spark.hadoop." + FOLDER + "=" + folder;
  }

  /** The launcher on the embedded Spark, able to enter this trap. */
  ProcessBuilder launcher(Object... arguments) {
    ProcessBuilder launcher = Commands.launcherProcess(List.of(arguments), option());
    launcher.environment().putAll(SparkHome.ENVIRONMENT);
    launcher.environment().put("SPARK_DIST_CLASSPATH", String.join(File.pathSeparator, jars()));
    return launcher;
  }

  /** For a context in this JVM, whose device enters this trap in the middle of a proof. */
  SparkConf stallingConf() {
    return FaultPlugin.addTo(
        new SparkConf()
            .set("spark.hadoop." + FOLDER, folder.toString())
            .set(Settings.DEVICE, "cpu"),
        StallingDevice.class);
  }

  /** Starts the job on another thread, and returns once this trap holds it. */
  <T> CompletableFuture<T> catchJob(Supplier<T> job) {
    CompletableFuture<T> started = CompletableFuture.supplyAsync(job);
    Running.patiently().failFast(started::isDone).until(this::hasSprung);
    return started;
  }

  void enter() {
    try {
      // A link appears with its contents, and for one caller only.
      Files.createSymbolicLink(victimLink(), Path.of(Long.toString(ProcessHandle.current().pid())));
    } catch (FileAlreadyExistsException occupied) {
      return;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    await().pollInSameThread().forever().until(() -> Files.exists(releaseFile()));
  }

  boolean hasSprung() {
    return Files.isSymbolicLink(victimLink());
  }

  /** The process of the thread that is held. */
  ProcessHandle victim() throws IOException {
    long pid = Long.parseLong(Files.readSymbolicLink(victimLink()).toString());
    return ProcessHandle.of(pid).orElseThrow();
  }

  /** After a release, holds the next thread that enters. */
  void reset() throws IOException {
    Files.delete(releaseFile());
    Files.delete(victimLink());
  }

  void release() throws IOException {
    Files.createFile(releaseFile());
  }

  private Path victimLink() {
    return folder.resolve("victim");
  }

  private Path releaseFile() {
    return folder.resolve("released");
  }
}
