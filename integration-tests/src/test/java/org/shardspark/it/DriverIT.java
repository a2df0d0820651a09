package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.cli.Main;
import org.shardspark.internal.gpu.Gpus;

/** JCuda's real library over a mock of NVIDIA's driver. */
class DriverIT {
  @TempDir Path work;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "11080|8|24000|is for CUDA 11.8|Install version 525 or later",
        "12040|7|24000|has compute capability 7.0|Use an Ampere card",
        "12040|8|1000|has 1000 MiB of memory|Use a card with 12 GiB"
      })
  void aCardThatCannotProveGetsItsRemedy(
      int version, int major, int mebibytes, String cause, String remedy) throws IOException {
    buildDriver(version, major, mebibytes);
    Path batch = TinyRun.write(work.resolve("batch"), 1);

    java(Main.class, "doctor").expect(3, cause, remedy);
    java(Main.class, "prove", batch, "--out", work.resolve("proofs")).expect(3, cause, remedy);
  }

  @Test
  void classLoadersEachLoadTheLibraryAndLeaveNoFile() throws IOException {
    buildDriver(12040, 8, 24000);

    Outcome outcome = java(TwoLoaders.class, System.getProperty("shardspark.jar")).expect(0);

    assertThat(outcome.out().lines()).hasSize(2).allMatch(cards -> cards.contains("Mock card"));
    assertThat(work.resolve("tmp")).isEmptyDirectory();
  }

  /** Prints the cards that each of two copies of the job's classes finds at the same time. */
  public static final class TwoLoaders {
    private TwoLoaders() {}

    public static void main(String[] jar) {
      IntStream.range(0, 2)
          .parallel()
          .mapToObj(i -> cards(Path.of(jar[0])))
          .toList()
          .forEach(System.out::println);
    }

    private static Object cards(Path jar) {
      try {
        // Left open, because its library stays loaded only as long as it lives.
        ClassLoader loader =
            new URLClassLoader(
                new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
        return loader.loadClass(Gpus.class.getName()).getMethod("visible").invoke(null);
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private void buildDriver(int version, int major, int mebibytes) throws IOException {
    assumeTrue(Commands.program("sh", "-c", "command -v cc").code() == 0, "there is no C compiler");
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "JCuda is for x86-64");
    Commands.program(
            "cc",
            "-shared",
            "-fPIC",
            "-DVERSION=" + version,
            "-DMAJOR=" + major,
            "-DMEBIBYTES=" + mebibytes,
            "-o",
            work.resolve("libcuda.so.1"),
            Commands.ROOT.resolve("integration-tests/src/test/c/driver.c"))
        .expect(0);
    Files.createDirectory(work.resolve("tmp"));
  }

  private Outcome java(Class<?> main, Object... arguments) {
    ProcessBuilder process =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Commands.ROOT.resolve("conf/jvm.options"),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + work.resolve("tmp"),
            "-Dspark.ui.enabled=false",
            "-cp",
            String.join(
                File.pathSeparator,
                System.getProperty("shardspark.jar"),
                System.getProperty("shardspark.testJar"),
                System.getenv("SPARK_HOME") + "/jars/*"),
            main.getName());
    Stream.of(arguments).map(Object::toString).forEach(process.command()::add);
    process.environment().put("LD_LIBRARY_PATH", work.toString());
    return Commands.run(process);
  }
}
