package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts that look for cards and compilers, and build the kernels, over mocks of those. */
class CudaScriptsIT {
  private static final String TWO_CARDS =
      """
      GPU 0: NVIDIA A100 (UUID: GPU-aa)
      GPU 1: NVIDIA A100 (UUID: GPU-bb)
      """;

  @TempDir Path work;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void cardsAreOfferedByNumberAndPartitionedOnesAsTheirInstances() throws IOException {
    installCards(TWO_CARDS);
    assertThat(run("conf/find-gpus").expect(0).out()).contains("[\"0\",\"1\"]");

    installCards(
        TWO_CARDS
            + """
                MIG 3g.20gb     Device  0: (UUID: MIG-11)
                MIG 3g.20gb     Device  1: (UUID: MIG-22)
              """);
    assertThat(run("conf/find-gpus").expect(0).out())
        .contains("[\"GPU-aa\",\"MIG-11\",\"MIG-22\"]");

    environment.put("CUDA_VISIBLE_DEVICES", "MIG-22");
    assertThat(run("conf/find-gpus").expect(0).out()).contains("[\"MIG-22\"]");
  }

  @Test
  void theCompilerIsOfCuda12UnlessAnotherIsNamed() throws IOException {
    Path ours = installCompiler("cache/shardspark/cuda/bin/nvcc", "12.9", 0);

    Path onThePath = installCompiler("bin/nvcc", "12.4", 0);
    assertThat(chosenCompiler()).isEqualTo(onThePath);

    installCompiler("bin/nvcc", "13.0", 0);
    assertThat(chosenCompiler()).isEqualTo(ours);

    environment.put("NVCC", onThePath.toString());
    assertThat(chosenCompiler()).isEqualTo(onThePath);
  }

  @Test
  void ifCuda12CannotBeInstalledTheOtherCompilerServes() throws IOException {
    Path onThePath = installCompiler("bin/nvcc", "13.0", 0);
    install("bin/micromamba", "exit 1");

    assertThat(run("submit/find-nvcc").expect(0, "could not be installed", "later driver").out())
        .isEqualTo(onThePath + "\n");
  }

  @Test
  void kernelsNameTheirToolkitAndAreBuiltAgainByAnother() throws IOException {
    for (String release : List.of("13.0", "12.9")) {
      installCompiler("bin/nvcc", release, 2048);

      buildKernels().expect(0);

      assertThat(work.resolve("target/toolkit.properties"))
          .hasContent("release=%s\narchitectures=80 90".formatted(release));
      assertThat(work.resolve("target/koala_bear/one.fatbin")).hasContent(release);
    }
  }

  @Test
  void aKernelWithMoreLocalMemoryThanABudgetAllowsForFailsTheBuild() throws IOException {
    installCompiler("bin/nvcc", "12.9", 4096);

    Outcome outcome = buildKernels();

    assertThat(outcome.code()).isNotZero();
    assertThat(outcome.err()).contains("4096 bytes of local memory");
    assertThat(work.resolve("target/koala_bear/one.fatbin")).doesNotExist();
  }

  @Test
  void aFolderOfKernelsIsBuiltOnceAndGoesWithItsSources() throws IOException {
    installCompiler("bin/nvcc", "12.9", 0);
    Path source = Files.createDirectories(work.resolve("sources/curve")).resolve("two.cu");
    Files.createFile(source);

    buildKernels().expect(0);
    assertThat(work.resolve("target/curve/two.fatbin")).exists();
    assertThat(work.resolve("target/koala_bear")).doesNotExist();

    Files.delete(source);
    buildKernels().expect(0);
    assertThat(work.resolve("target/curve")).isEmptyDirectory();
  }

  @Test
  void aKernelIsBuiltAgainOnlyForWhatItIncludes() throws IOException {
    installCompiler("bin/nvcc", "12.9", 0);
    Path sources = Files.createDirectories(work.resolve("sources"));
    Path inner = Files.createFile(sources.resolve("inner.cuh"));
    Files.writeString(sources.resolve("outer.cuh"), "#include \"inner.cuh\"\n");
    Files.writeString(sources.resolve("one.cu"), "#include \"outer.cuh\"\n");
    Files.createFile(sources.resolve("two.cu"));
    buildKernels().expect(0);
    Path one = Files.writeString(work.resolve("target/koala_bear/one.fatbin"), "old");
    Path two = Files.writeString(work.resolve("target/koala_bear/two.fatbin"), "old");

    Files.setLastModifiedTime(inner, FileTime.from(Instant.now().plusSeconds(60)));
    buildKernels().expect(0);

    assertThat(one).hasContent("12.9");
    assertThat(two).hasContent("old");
  }

  private Path chosenCompiler() {
    return Path.of(run("submit/find-nvcc").expect(0).out().strip());
  }

  private Outcome buildKernels() throws IOException {
    Path sources = work.resolve("sources");
    if (!Files.exists(sources)) {
      Files.createFile(Files.createDirectory(sources).resolve("one.cu"));
    }
    return run("gpu-kernels/build-kernels", sources, work.resolve("target"));
  }

  private void installCards(String list) throws IOException {
    install("bin/nvidia-smi", "printf '%s'".formatted(list));
  }

  /** Its binaries hold its release. */
  private Path installCompiler(String file, String release, int localBytes) throws IOException {
    return install(
        file,
        """
        case $1 in
          --version) echo 'Cuda compilation tools, release %1$s, V%1$s.1' ;;
          --list-gpu-code) printf 'sm_75\\nsm_80\\nsm_90\\n' ;;
          *)
            while [ "$1" != -o ]; do shift; done
            echo %1$s >"$2"
            echo '    %2$d bytes stack frame, 0 bytes spill stores, 0 bytes spill loads' >&2
        esac
        """
            .formatted(release, localBytes));
  }

  private Path install(String file, String commands) throws IOException {
    Path script = work.resolve(file);
    Files.createDirectories(script.getParent());
    Files.writeString(script, "#!/bin/sh\n" + commands + "\n");
    return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
  }

  private Outcome run(String script, Object... arguments) {
    ProcessBuilder process =
        new ProcessBuilder(
            Commands.strings(Commands.ROOT.resolve(script), List.of(arguments)).toList());
    process.environment().clear();
    process.environment().put("PATH", work.resolve("bin") + ":" + System.getenv("PATH"));
    process.environment().put("XDG_CACHE_HOME", work.resolve("cache").toString());
    process.environment().putAll(environment);
    return Commands.run(process);
  }
}
