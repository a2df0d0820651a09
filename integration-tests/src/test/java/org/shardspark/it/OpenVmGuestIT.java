package org.shardspark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.Invocation;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.testing.machines.Segments;

/** Runs of OpenVM's example that end in no proof. {@link OpenVmBridgeIT} proves one. */
class OpenVmGuestIT {
  private final OpenVmBridge bridge = OpenVmBridge.orSkip();

  @TempDir Path work;

  @Test
  void executeAgreesWithTheStoredBatchOnEveryFormOfItsInput() throws IOException {
    Batch stored = Batch.open(new LocalFolder(Segments.EXAMPLE));
    byte[] output = Files.readAllBytes(Segments.EXAMPLE.resolve(FileNames.OUTPUT));
    for (List<Object> input :
        List.of(
            List.<Object>of("--stdin", file("20\n")),
            List.<Object>of("--input", "0x0132300a"),
            List.<Object>of("--input", file("\ufeff{\"input\": [\"0x0132300A\"]}\r\n")))) {
      JsonNode run = new ObjectMapper().readTree(execute(input, "--json").expect(0).out());

      assertThat(run.get("cycles").asLong()).isEqualTo(3946);
      assertThat(run.get("shards").asInt()).isEqualTo(4);
      assertThat(run.get("output").asText()).isEqualTo(HexFormat.of().formatHex(output));
      assertThat(stored.setup().programKey()).contains(run.get("programKey").asText());
    }
  }

  @Test
  void aFaultOrALimitIsExitTwo() throws IOException {
    execute().expect(2, "guest.elf failed at pc", "none is left");
    execute("--input=0x3230").expect(2, "--input is no input of `cargo openvm`", "neither 01");
    execute("--stdin", file("{\"input\": [\"0x0132\"]}")).expect(2, "--stdin-format openvm");
    execute("--input=0x0132300a", "--max-cycles=3945").expect(2, "not halted after 3945 cycles");
    execute("--input=0x0132300a", "--conf=" + Settings.MAX_SHARDS + "=3")
        .expect(2, "not halted within 3 core shards");
  }

  @Test
  void aFaultIsNotRetriedAndLeavesTheFolderFree() throws IOException {
    Path out = work.resolve("proofs");

    Outcome failed =
        shardspark("prove", bridge.guestOptions(), "--stdin", file("x"), "--out", out)
            .expect(2, "it ended with exit code 1");

    assertThat(failed.failedAttempts()).isZero();
    assertThat(out).isEmptyDirectory();
  }

  /** An execution that is started again skips what the driver has. */
  @Test
  void skippedShardsDoNotChangeTheLaterCheckpoints() {
    BridgeKey key =
        new BridgeKey(bridge.program(), "openvm", "", new BridgeProgram.Sizes(1 << 22, 19), 0);
    GuestFile elf = new GuestFile(new LocalFolder(Segments.EXAMPLE), "guest.elf", "guest.elf");
    try (var process = org.shardspark.internal.bridge.Bridge.start(key, elf)) {
      List<Checkpoints> passes = Stream.generate(Checkpoints::new).limit(2).toList();
      for (int pass = 0; pass < passes.size(); pass++) {
        process.addInput(Guest.File.of("input", "20".getBytes(UTF_8)).source());
        Invocation how = new Invocation("guest.elf", null, 10_000, 4, false);
        assertThat(process.execute(how, 2L * pass, passes.get(pass)).shards()).isEqualTo(4);
      }

      assertThat(passes.get(0).digests).hasSize(4).doesNotHaveDuplicates();
      assertThat(passes.get(1).digests).isEqualTo(passes.get(0).digests.subList(2, 4));
    }
  }

  /**
   * At 24 rows each, the last of 10,923 permutations takes Keccak's table past 2^18 rows, and so to
   * 1.4·10^9 cells. It comes after OpenVM's last look at the segment's size.
   */
  @ParameterizedTest
  @CsvSource({"10922, 1", "10923, 2"})
  void aShardEndsBeforeItHasTooManyCells(int permutations, int shards) {
    LocalFolder folder = new LocalFolder(OpenVmExtensionsIT.EXAMPLES);
    BridgeKey key =
        new BridgeKey(bridge.program(), "openvm", "", new BridgeProgram.Sizes(3 << 27, 24), 0);
    GuestFile elf = new GuestFile(folder, "keccak.elf", "keccak.elf");
    VmConfig config = VmConfig.read(new GuestFile(folder, "keccak.toml", "keccak.toml"));
    try (var process = org.shardspark.internal.bridge.Bridge.start(key, elf, config)) {
      process.addInput(Guest.File.of("input", new byte[136 * permutations - 1]).source());
      Invocation how = new Invocation("keccak.elf", null, 10_000_000, 4, false);

      assertThat(process.execute(how, Long.MAX_VALUE, new Checkpoints()).shards())
          .isEqualTo(shards);
    }
  }

  private Outcome execute(Object... options) {
    return shardspark("execute", bridge.guestOptions(), List.of(options));
  }

  private Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(work, null, null), text);
  }

  private static final class Checkpoints implements org.shardspark.internal.bridge.Bridge.Listener {
    final List<String> digests = new ArrayList<>();

    @Override
    public void cut(String kind, int index, InputStream checkpoint, long bytes) {
      try {
        digests.add(Sha256.of(checkpoint.readAllBytes()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void given(String name, List<Integer> digestAfter, InputStream proof, long bytes) {}

    @Override
    public void printed(String text) {}

    @Override
    public void output(byte[] bytes) {}
  }
}
