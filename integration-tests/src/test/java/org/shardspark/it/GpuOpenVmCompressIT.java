package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.testing.machines.StoredStark;

/** OpenVM's trees of four layers, with full nodes in each. It needs a card and OpenVM's bridge. */
class GpuOpenVmCompressIT {
  /** A node of each key, and the result. */
  private static final List<String> FILES =
      List.of("layer-0-4-7.node", "layer-1-0-11.node", "layer-2-0-35.node", FileNames.STARK_PROOF);

  @TempDir static Path shared;
  private static OpenVmBridge bridge;

  @TempDir Path work;

  @BeforeAll
  static void proveWithoutFaults() throws IOException {
    GpuIT.requireCard();
    bridge = OpenVmBridge.orSkip();
    Files.writeString(stdin(), "230");
    shardspark(prove(clean(), "compressed")).expect(0, "Layer 2 over shards 0 to 35");
  }

  @Test
  void openVmAndWeAcceptTheProofUnderTheBridgesBaseline() {
    Path proof = clean().resolve(FileNames.STARK_PROOF);
    Path baseline = work.resolve(FileNames.BASELINE);
    Commands.program(
            bridge.program(),
            "baseline",
            "--elf",
            OpenVmBridge.GUEST,
            "--log-stacking-height=19",
            "--out",
            baseline)
        .expect(0);

    bridge.verifyGuest(proof).expect(0);
    shardspark("verify", proof, "--baseline", baseline).expect(0);
    assertThat(clean().resolve(FileNames.BASELINE)).hasSameBinaryContentAs(baseline);
  }

  /** Its machine has every extension, so no verifier knows it by a program key. */
  @Test
  void aProgramWithExtensionsNeedsItsBaseline() {
    Path examples = Commands.ROOT.resolve("examples/openvm-extensions");
    List<Object> program =
        List.of("--elf", examples.resolve("tour.elf"), "--config", examples.resolve("tour.toml"));
    Path out = work.resolve("proofs");
    Path proof = out.resolve(FileNames.STARK_PROOF);
    Path baseline = work.resolve(FileNames.BASELINE);
    shardspark(
            "prove",
            program,
            "--out",
            out,
            "--mode=compressed",
            "--conf=" + Settings.BRIDGE + "=" + bridge.program(),
            options())
        .expect(0);
    Commands.program(bridge.program(), "baseline", program, "--out", baseline).expect(0);

    Commands.program(bridge.program(), "verify", program, proof).expect(0);
    shardspark("verify", proof, "--baseline", baseline).expect(0);
    shardspark("verify", proof, "--key", out.resolve(FileNames.KEY)).expect(2, "--baseline");
    List<Object> folder = List.of("verify", out, "--machine", out.resolve(FileNames.MACHINE));
    shardspark(folder).expect(2, "--baseline", "not verified");
    shardspark(folder, "--baseline", baseline).expect(0);
    assertThat(out.resolve(FileNames.BASELINE)).hasSameBinaryContentAs(baseline);
  }

  /** A run of one shard verifies only its root, until that is rejected. */
  @Test
  void aFalseNodeBelowTheRootIsBlamedOnTheDeviceAndMadeAgain() {
    Outcome outcome =
        shardspark(
                "prove",
                Segments.EXAMPLE,
                "--mode=compressed",
                "--out",
                work,
                "--conf=" + Settings.BRIDGE + "=" + bridge.program(),
                options(),
                FaultPlugin.options(WrongLeafOnce.class))
            .expect(0, "the device is at fault");

    assertThat(outcome.failedAttempts()).isOne();
    assertThat(work.resolve(FileNames.STARK_PROOF)).hasSameBinaryContentAs(StoredStark.PROOF);
  }

  @Test
  void aFolderOfCoreProofsGivesTheSameBytes() {
    shardspark(prove(work, "core")).expect(0);
    shardspark("compress", work, "--conf=" + Settings.BRIDGE + "=" + bridge.program(), options())
        .expect(0);

    assertIsClean(work);
  }

  @Test
  void aDriverThatIsKilledInEachLayerIsResumedWithItsNodes() throws IOException {
    Path out = work.resolve("proofs");
    for (String file : FILES) {
      Kills.ofDriver(prove(FaultyDisk.uri(out), "compressed"), file, work);
    }

    Outcome outcome = shardspark(prove(out, "compressed")).expect(0);
    assertThat(outcome.err().lines().filter(line -> line.startsWith("Layer ")))
        .isNotEmpty()
        .allMatch(line -> line.endsWith("kept from an earlier run"));
    assertIsClean(out);
  }

  @Test
  void anExecutorThatIsKilledInANodeIsReplaced() throws IOException {
    Path out = work.resolve("proofs");
    Outcome outcome =
        Kills.ofExecutor(prove(FaultyDisk.uri(out), "compressed"), FILES.get(1), work);

    assertThat(outcome.expect(0).failedAttempts()).isPositive();
    assertIsClean(out);
  }

  private static void assertIsClean(Path proofs) {
    assertThat(proofs.resolve(FileNames.STARK_PROOF))
        .hasSameBinaryContentAs(clean().resolve(FileNames.STARK_PROOF));
    assertThat(proofs.resolve(OutputFolder.UNNUMBERED)).doesNotExist();
  }

  private static List<Object> prove(Object out, String mode) {
    return List.of(
        "prove",
        bridge.guestOptions(),
        "--stdin",
        stdin(),
        "--out",
        out,
        "--mode=" + mode,
        options());
  }

  private static List<String> options() {
    return List.of(
        "--device=gpu", "--conf=" + Settings.PROGRAM_CACHE + "=" + shared.resolve("programs"));
  }

  private static Path stdin() {
    return shared.resolve("stdin");
  }

  private static Path clean() {
    return shared.resolve("proofs");
  }
}
