package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.prove;
import static org.shardspark.it.Commands.shardspark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.storage.OutputFolder;

/** {@code prove --elf} on a run whose precompile calls come from two core shards. */
class ProgramIT {
  private static final String INPUT = "700";
  private static final int PERMUTATIONS = 6;
  private static final String CELLS = "4194304";
  private static final String SMALL_SHARDS = "--conf=" + Settings.SHARD_CELLS + "=" + CELLS;

  @TempDir static Path shared;
  @TempDir Path work;

  @BeforeAll
  static void proveWithoutFaults() throws IOException {
    Files.write(stdin(), sp1Stdin(INPUT));
    proveProgram(
            stdin(),
            clean(),
            Bridge.orSkip().program(),
            "--master=local-cluster[1,2,6144]",
            Commands.JARS)
        .expect(0, "Executing", "[4/4]", "expand");
  }

  @Test
  void sp1sSdkLoadsAndAcceptsTheResult() {
    Path saved = work.resolve("proof.bin");

    Bridge.orSkip().save("keccak", clean(), saved).expect(0);

    assertThat(saved).isNotEmptyFile();
    assertThat(clean().resolve(OutputFolder.WORK)).doesNotExist();
  }

  @Test
  void anOutputThatWasNotCommittedIsRejected() throws IOException {
    Path copy = copyOfClean();
    shardspark("verify", copy).expect(0);

    Folders.flipBit(copy.resolve(FileNames.OUTPUT), 0);

    shardspark("verify", copy).expect(1, "is not the output that the program committed");
  }

  /** Each table is built a second time here, in another process. */
  @Test
  void theProofsAreOfTheTracesThatExportWrites() throws IOException {
    Path buffer = Files.writeString(work.resolve("input"), INPUT);
    Path folder = work.resolve("batch");
    Bridge.orSkip().export("keccak", buffer, folder, Map.of("ELEMENT_THRESHOLD", CELLS)).expect(0);
    Batch batch = Batch.open(new LocalFolder(folder));
    ProofFolder proofs = ProofFolder.open(new LocalFolder(clean()));

    assertThat(batch.shardCount()).isEqualTo(proofs.shardCount());
    try (Backend cpu = new CpuBackend(Runtime.getRuntime().availableProcessors());
        Prover prover =
            Prover.open(
                cpu, batch.machine(), batch.key(), batch.readPreprocessed(ByteBuffer::allocate))) {
      for (int shard = 0; shard < batch.shardCount(); shard++) {
        assertThat(prover.commit(batch.readShard(shard, ByteBuffer::allocate)))
            .isEqualTo(proofs.readProof(shard).mainCommitment());
      }
    }
  }

  /** The precompile shard is built again with none of the core shards that made its calls. */
  @Test
  void aBridgeThatIsKilledAndADamagedProofCostOnlyTime() throws IOException {
    Path out = copyOfClean();
    Folders.flipBit(out.resolve(FileNames.proof(0)), 1000);
    Path dying = script("mkdir \"$here/once\" 2>/dev/null && kill -KILL $$");

    Outcome resumed =
        proveProgram(stdin(), out, dying, "--device=cpu").expect(0, "shardspark-sp1 died");

    assertThat(resumed.keptShards()).containsExactlyInAnyOrder(1, 2, 3);
    assertThat(Folders.contents(out)).isEqualTo(Folders.contents(clean()));
  }

  @Test
  void executeSaysWhatTheProofsShow() throws IOException {
    Manifest manifest = Folders.manifest(clean());
    List<Object> execute =
        arguments(stdin(), work, Bridge.orSkip().program()).stream()
            .filter(each -> !List.of("prove", "--out", work).contains(each))
            .toList();

    JsonNode report =
        new ObjectMapper().readTree(shardspark("execute", execute, "--json").expect(0).out());

    assertThat(report.get("cycles").asLong()).isEqualTo(manifest.run().cycles().orElseThrow());
    assertThat(report.get("shards").asInt()).isEqualTo(manifest.shards().size());
    assertThat(report.get("cells").asLong())
        .isEqualTo(manifest.shards().stream().mapToLong(Manifest.Shard::cells).sum());
    assertThat(HexFormat.of().parseHex(report.get("output").asText()))
        .isEqualTo(Files.readAllBytes(clean().resolve(FileNames.OUTPUT)));
    assertThat(report.at("/calls/KECCAK_PERMUTE").asInt()).isEqualTo(PERMUTATIONS);
    assertThat(manifest.run().programKey()).hasValue(report.get("programKey").asText());
  }

  /** The outputs are those of a model of the guest in another language. */
  @ParameterizedTest
  @CsvSource({
    "sha256 1000, b5557b500ea74eba88776fc10d5883cb976ab265bea17f57e4e367afd3cdfc49",
    "signatures 33, 455e3f50c04858f10ca72a5fe38d6a1c401861177a32ea3ea8e9b66bcd3ae5aa"
  })
  void executesTheRustGuest(String input, String output) throws IOException {
    Bridge bridge = Bridge.orSkip();

    Outcome outcome =
        shardspark(
            "execute",
            "--elf",
            bridge.elf("workloads"),
            "--stdin",
            Files.writeString(work.resolve("input"), input),
            "--conf=" + Settings.BRIDGE + "=" + bridge.program());

    assertThat(outcome.expect(0).out()).contains("Output: " + output, "Program key: 0x");
  }

  @Test
  void stopsAProgramThatRunsPastItsLimit() {
    proveProgram(stdin(), work, Bridge.orSkip().program(), "--conf=" + Settings.MAX_SHARDS + "=1")
        .expect(2, "at pc 0x", "has not halted within 1 core shard");
  }

  @ParameterizedTest
  @ValueSource(strings = {"prove", "execute"})
  void refusesInputFromAPipe(String command) throws IOException {
    Bridge bridge = Bridge.orSkip();
    ProcessBuilder process =
        Commands.launcherProcess(
            command,
            "--elf",
            bridge.elf("keccak"),
            "--stdin=/dev/stdin",
            command.equals("prove") ? List.of("--out", work) : List.of(),
            "--conf=" + Settings.BRIDGE + "=" + bridge.program());
    try (Running job = Running.start(process)) {
      try (OutputStream pipe = job.process().getOutputStream()) {
        pipe.write('7');
      }
      job.outcome().expect(2, "is a pipe");
    }
  }

  @Test
  void aBridgeOfAnotherReleaseIsRefused() throws IOException {
    for (String conduct : List.of("exit 2", "echo 'Usage: a bridge'; cat >/dev/null")) {
      proveProgram(stdin(), work.resolve("proofs"), script(conduct)).expect(2, "another release");
    }
  }

  @Test
  void aRunThatFailsToExecuteKeepsNoCopyOfTheInput() throws IOException {
    Path out = work.resolve("proofs");

    proveProgram(stdin(), out, script("kill -KILL $$"), "--conf=spark.task.maxFailures=1")
        .expect(3, "died");

    assertThat(out).isEmptyDirectory();
  }

  @Test
  void aGuestThatFailsIsReportedAndLeavesTheFolderFree() throws IOException {
    Path out = work.resolve("proofs");
    Path words = Files.write(work.resolve("input"), sp1Stdin("no number"));

    Outcome outcome =
        proveProgram(words, out, Bridge.orSkip().program())
            .expect(2, "keccak.elf failed at pc 0x", "exited with code 1");

    assertThat(outcome.failedAttempts()).isZero();
    prove(TinyRun.write(work.resolve("batch"), 1), out).expect(0);
  }

  @Test
  void leavesTheProofsOfAnotherInputAlone() throws IOException {
    Path out = copyOfClean();
    Path other = Files.write(work.resolve("input"), sp1Stdin("701"));

    proveProgram(other, out, Bridge.orSkip().program()).expect(2, "holds proofs of another batch");

    assertThat(Folders.contents(out)).isEqualTo(Folders.contents(clean()));
  }

  private static Outcome proveProgram(Path stdin, Path out, Path bridge, Object... options) {
    return shardspark(arguments(stdin, out, bridge), List.of(options));
  }

  private static List<Object> arguments(Path stdin, Path out, Path bridge) {
    return List.of(
        "prove",
        "--elf",
        Bridge.orSkip().elf("keccak"),
        "--stdin",
        stdin,
        "--stdin-format=sp1",
        "--out",
        out,
        SMALL_SHARDS,
        "--conf=" + Settings.BRIDGE + "=" + bridge);
  }

  /** The bridge, after some lines of shell. */
  private Path script(String lines) throws IOException {
    Path script = work.resolve("faulty-bridge");
    Files.writeString(
        script,
        "#!/bin/sh\nhere='%s'\n%s\nexec '%s' \"$@\"\n"
            .formatted(work, lines, Bridge.orSkip().program()));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return script;
  }

  /** In bincode: one buffer, the position 0 and no proofs. */
  private static byte[] sp1Stdin(String buffer) {
    return ByteBuffer.allocate(4 * Long.BYTES + buffer.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(1)
        .putLong(buffer.length())
        .put(buffer.getBytes(StandardCharsets.US_ASCII))
        .array();
  }

  private Path copyOfClean() throws IOException {
    return Folders.copy(clean(), work.resolve("proofs"));
  }

  private static Path stdin() {
    return shared.resolve("stdin");
  }

  private static Path clean() {
    return shared.resolve("proofs");
  }
}
