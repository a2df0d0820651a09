package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.ROOT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.bridge.BridgeFinder;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.report.HostException;

/** The bridge's build on first need. Cargo is a script that copies the one source, and counts. */
class BridgeBuildIT {
  private static final String COMPILE =
      """
      echo built >>"$HOME/builds"
      mkdir -p "$CARGO_TARGET_DIR/release"
      cp ../common/source "$CARGO_TARGET_DIR/release/shardspark-${PWD##*/}"
      """;

  @TempDir Path home;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void makeACheckoutAndAPathWithoutRust() throws IOException {
    Commands.program("cp", "-r", ROOT.resolve("submit"), home).expect(0);
    Files.createDirectories(home.resolve("bridges/sp1"));
    Files.createDirectories(home.resolve("bridges/openvm"));
    Files.createDirectories(source().getParent());
    Files.writeString(source(), "first");
    Path bin = Files.createDirectory(home.resolve("bin"));
    String tools = "bash cp dirname find flock grep install mkdir mv readlink sed sha256sum sort";
    Commands.program("bash", "-c", "ln -s $(type -P %s) \"$0\"".formatted(tools), bin).expect(0);
    install("cc", "");
    install("protoc", "");
    installCargo(COMPILE);

    byte[] header = Files.readAllBytes(ROOT.resolve("examples/openvm/guest.elf"));
    Files.write(home.resolve("32.elf"), header);
    header[4] = 2;
    Files.write(home.resolve("64.elf"), header);

    environment.putAll(Map.of("PATH", bin.toString(), "HOME", home.toString()));
    environment.putAll(Map.of("XDG_CACHE_HOME", "", "CARGO_HOME", "", "CC", "", "PROTOC", ""));
    environment.put(BridgeFinder.BUILDER, home.resolve("submit/build-bridge").toString());
  }

  @Test
  void itIsBuiltOnceForEachStateOfItsSources() throws IOException {
    Path first = find("64.elf");
    assertThat(first).isExecutable().startsWithRaw(home.toRealPath().resolve(".cache"));
    assertThat(find("64.elf")).isEqualTo(first);
    assertThat(builds()).hasSize(1);

    Files.writeString(source(), "second");
    assertThat(find("64.elf")).hasContent("second");
    assertThat(first).hasContent("first");

    Files.writeString(source(), "first");
    Files.delete(home.resolve("bin/cargo"));
    assertThat(find("64.elf")).isEqualTo(first);
  }

  @Test
  void sourcesThatChangeDuringTheBuildAreBuiltAgain() throws IOException {
    installCargo(COMPILE + "echo second >../common/source");

    assertThat(find("64.elf")).hasContent("second");
  }

  @Test
  void ofTwoLaunchesOneBuildsAndTheOtherWaits() throws IOException {
    Path gate = gate();
    installCargo("read -r line <\"$HOME/gate\"\n" + COMPILE);
    try (Running first = Running.start(script())) {
      first.awaitLog("building shardspark-sp1, which takes minutes");
      try (Running second = Running.start(script())) {
        second.awaitLog("waiting for another build");

        Files.writeString(gate, "go\n");

        assertThat(second.outcome().expect(0).out()).isEqualTo(first.outcome().expect(0).out());
      }
    }
    assertThat(builds()).hasSize(1);
  }

  @Test
  void anInterruptEndsCargo() throws IOException {
    Path unused = gate();
    Path id = home.resolve("id");
    installCargo(
        "echo $$ >\"$HOME/new\"; mv \"$HOME/new\" \"$HOME/id\"; read -r line <\"$HOME/gate\"");
    FutureTask<Path> finding = new FutureTask<>(() -> find("64.elf"));
    new Thread(finding).start();
    Running.patiently().until(() -> Files.exists(id));
    Path program = Path.of("/proc", Files.readString(id).strip(), "exe");
    assertThat(program).exists();

    finding.cancel(true);

    Running.patiently().until(() -> !Files.exists(program));
  }

  @ParameterizedTest
  @CsvSource({"cargo, Rust", "protoc, protoc", "cc, a C compiler"})
  void aMissingToolIsNamed(String tool, String name) throws IOException {
    Files.delete(home.resolve("bin").resolve(tool));

    assertThatThrownBy(() -> find("64.elf"))
        .isInstanceOf(HostException.class)
        .hasMessageMatching(
            "To have shardspark-sp1 built, install %s \\([^()]+\\), or name .*".formatted(name));
  }

  @Test
  void aFailedBuildShowsItsErrorsAndIsTriedAgain() throws IOException {
    installCargo(COMPILE + "echo 'error: no linker' >&2; exit 101");
    assertThat(Commands.run(script()).expect(3, "error: no linker").out()).contains("build.log");

    installCargo(COMPILE);
    assertThat(find("64.elf")).hasContent("first");
    assertThat(builds()).hasSize(2);
  }

  @Test
  void nothingIsBuiltThatIsNotNeededOrNotOffered() throws IOException {
    assertThatThrownBy(() -> find("bridges/common/source"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("is no program");

    Path installed = install("shardspark-sp1", "");
    assertThat(find("64.elf")).isEqualTo(installed);

    Files.delete(installed);
    environment.remove(BridgeFinder.BUILDER);
    assertThatThrownBy(() -> find("64.elf")).hasMessageContaining("is not on the PATH");
    assertThat(home.resolve("builds")).doesNotExist();
  }

  @Test
  void openVmsIsBuiltWithoutProtoc() throws IOException {
    Files.delete(home.resolve("bin/protoc"));

    assertThat(
            Path.of(new BridgeFinder(environment).find("openvm", new LocalFolder(home), "32.elf")))
        .hasFileName("shardspark-openvm")
        .hasContent("first");
  }

  @Test
  void oneThatIsNamedComesBeforeThePath() throws IOException {
    install("shardspark-sp1", "");
    Path named = Files.createFile(home.resolve("shardspark-sp1"));
    environment.put(BridgeFinder.BRIDGES, home.resolve("shardspark-openvm") + ":" + named);

    assertThat(find("64.elf")).isEqualTo(named);
    assertThatThrownBy(() -> new BridgeFinder(environment).find("openvm"))
        .hasMessageEndingWith("shardspark-openvm, which is no file.");
  }

  private Path find(String elf) {
    return Path.of(new BridgeFinder(environment).find("sp1", new LocalFolder(home), elf));
  }

  private ProcessBuilder script() {
    ProcessBuilder script = new ProcessBuilder(home.resolve("submit/build-bridge").toString());
    script.environment().putAll(environment);
    return script;
  }

  private Path source() {
    return home.resolve("bridges/common/source");
  }

  private Path gate() {
    Commands.program("mkfifo", home.resolve("gate")).expect(0);
    return home.resolve("gate");
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(home.resolve("builds"));
  }

  private void installCargo(String build) throws IOException {
    install("cargo", "[ \"$1\" = build ] || exit 0\n" + build);
  }

  private Path install(String program, String commands) throws IOException {
    return Scripts.write(home.resolve("bin").resolve(program), commands);
  }
}
