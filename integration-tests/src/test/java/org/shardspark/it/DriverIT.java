package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.grumpkin.Device;
import org.shardspark.internal.cli.Main;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.HostPages;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.GpuAddress;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.gpu.GpuOptions;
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

  @Test
  void theDriverMustBeOfTheToolkitThatBuiltTheKernels() throws IOException {
    buildDriver(12040, 8, 24000);
    claimKernelsOf("13.0");

    assertThat(java(Probe.class, "shortcoming").expect(0).out())
        .contains("is for CUDA 12.4, and the kernels need 13.0", "580", "install-nvcc");
  }

  @Test
  void aFailureToPinHostMemoryIsNotAFullCard() throws IOException {
    buildDriver(12040, 8, 24000);

    assertThat(java(Probe.class, "open").expect(0).out())
        .startsWith("Pinning 1 MiB of host memory failed")
        .contains("memoryOverhead", "tasksPerGpu");
  }

  @Test
  void pagesArePinnedUntilTheyAreClosedUnlessTheDriverRefuses() throws IOException {
    buildDriver(12040, 8, 24000);

    assertThat(java(Probe.class, "pin").expect(0).out())
        .isEqualToIgnoringNewLines("[marked, marked, refused]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "|GPU-abab|1",
        "|MIG-22222222-2222-2222-2222-222222222222|0",
        "MIG-11, MIG-22|MIG-22|0",
        "MIG-11|MIG-22|none"
      })
  void anAddressFindsItsCardUnlessTheEnvironmentHidesIt(
      @Nullable String visible, String address, String ordinal) throws IOException {
    buildDriver(12040, 8, 24000);
    ProcessBuilder probe = javaProcess(Probe.class, address);
    probe.environment().compute("CUDA_VISIBLE_DEVICES", (name, inherited) -> visible);

    assertThat(Commands.run(probe).expect(0).out()).isEqualToIgnoringNewLines(ordinal);
  }

  @Test
  void librariesLoadThoughTheTemporaryFolderIsNoexec() throws IOException {
    buildDriver(12040, 8, 24000);

    assertThat(probeWithNoexec(List.of("tmp"), "MIG-22", "auto").lines())
        .containsExactly("0", "GPU");
  }

  @Test
  void ifEveryFolderIsNoexecAutoFailsWithTheRemedy() throws IOException {
    buildDriver(12040, 8, 24000);

    assertThat(probeWithNoexec(List.of("tmp", "home"), "auto", "whyNone"))
        .startsWith("GPU")
        .contains("noexec", "java.io.tmpdir");
  }

  /** Prints the answer to each question. One that it does not know is a GPU's address. */
  public static final class Probe {
    private Probe() {}

    public static void main(String[] questions) {
      Stream.of(questions).map(Probe::answer).forEach(System.out::println);
    }

    private static String answer(String question) {
      return switch (question) {
        case "shortcoming" -> Gpus.visible().get(0).shortcoming().orElse("none");
        case "auto" -> Device.auto().isGpu() ? "GPU" : "CPU";
        case "whyNone" -> Gpus.whyNone();
        case "open" -> failureToOpen();
        case "pin" -> Stream.of(1 << 20, 1 << 19, 1 << 21).map(Probe::pin).toList().toString();
        default -> new GpuAddress(question).find().map(String::valueOf).orElse("none");
      };
    }

    /** The mock marks the last byte of what it pins. */
    private static String pin(int size) {
      try (Context context = new Context(new Card(0));
          HostPages pages = HostPages.pinned(context, size).orElse(null)) {
        if (pages == null) {
          return "refused";
        }
        return pages.bytes().get(size - 1) == 1 ? "marked" : "unmarked";
      }
    }

    private static String failureToOpen() {
      try (GpuBackend card =
          GpuBackend.open(new GpuOptions(0, OptionalLong.empty(), Path.of("")))) {
        return card.describe();
      } catch (DeviceException e) {
        return e.isOutOfMemory() ? "The task waits for the card." : String.valueOf(e.getMessage());
      }
    }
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
    Files.createDirectory(work.resolve("home"));
    claimKernelsOf("12.9");
  }

  /** The class path has this before the jar, whatever built that. */
  private void claimKernelsOf(String release) throws IOException {
    Path folder = Files.createDirectories(work.resolve("org/shardspark/internal/cuda"));
    Files.writeString(
        folder.resolve("toolkit.properties"), "release=" + release + "\narchitectures=80 90\n");
  }

  /** In mounts of its own, where it has a card's device file and works in its home. */
  private String probeWithNoexec(List<String> folders, Object... questions) {
    assumeTrue(
        Commands.program("sh", "-c", "unshare -rm mount -t tmpfs none /dev").code() == 0,
        "this user may not have mounts of its own");
    String script =
        """
        mkdir dev && touch dev/nvidiactl
        for file in null random urandom; do touch dev/$file; mount --bind /dev/$file dev/$file; done
        mount --rbind dev /dev
        for folder in %s; do mount -t tmpfs -o noexec none $folder; done
        cd home && exec "$@"
        """
            .formatted(String.join(" ", folders));
    ProcessBuilder probe = javaProcess(Probe.class, questions).directory(work.toFile());
    probe.command().addAll(0, List.of("unshare", "-rm", "sh", "-ec", script, "sh"));
    probe.environment().remove("CUDA_VISIBLE_DEVICES");
    return Commands.run(probe).expect(0).out();
  }

  private Outcome java(Class<?> main, Object... arguments) {
    return Commands.run(javaProcess(main, arguments));
  }

  private ProcessBuilder javaProcess(Class<?> main, Object... arguments) {
    ProcessBuilder process =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Commands.ROOT.resolve("conf/jvm.options"),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + work.resolve("tmp"),
            "-Duser.home=" + work.resolve("home"),
            "-Dspark.ui.enabled=false",
            "-cp",
            String.join(
                File.pathSeparator,
                work.toString(),
                System.getProperty("shardspark.jar"),
                System.getProperty("shardspark.testJar"),
                System.getenv("SPARK_HOME") + "/jars/*"),
            main.getName());
    Stream.of(arguments).map(Object::toString).forEach(process.command()::add);
    process.environment().put("LD_LIBRARY_PATH", work.toString());
    return process;
  }
}
