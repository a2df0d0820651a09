package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.openvm.OpenVm;
import org.shardspark.internal.openvm.compressed.StarkBaseline;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.NodeHost;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.testing.machines.StoredStark;
import org.shardspark.internal.trace.Witness;

/**
 * The smallest tree of OpenVM's: one node in each of three layers, over the example's segment. It
 * needs OpenVM's bridge, and uses the card if there is one.
 */
class OpenVmCompressIT {
  @TempDir static Path shared;
  private static OpenVmBridge bridge;

  @TempDir Path work;

  @BeforeAll
  static void compressTheExample() {
    bridge = OpenVmBridge.orSkip();
    shardspark("prove", Segments.EXAMPLE, "--mode=compressed", "--out", proofs(), options())
        .expect(0, "Layer 0 over shard 0: ", "Layer 1 over shard 0: ", "The root over shard 0: ");
  }

  /** OpenVM has accepted those files, and fills some rows in an order that is left to chance. */
  @Test
  void itGivesTheStoredBytes() {
    assertThat(proofs().resolve(FileNames.STARK_PROOF)).hasSameBinaryContentAs(StoredStark.PROOF);
    assertThat(proofs().resolve(FileNames.BASELINE)).hasSameBinaryContentAs(StoredStark.BASELINE);
    assertThat(proofs().resolve(OutputFolder.UNNUMBERED)).doesNotExist();
  }

  @Test
  void openVmAcceptsItUnderItsOwnKeyAndBaseline() {
    assertThat(bridge.verifyGuest(proofs()).expect(0).out())
        .contains(
            "OpenVM accepts a compressed proof",
            StoredStark.baseline().programKey(),
            StoredStark.baseline().machine().spelling());
  }

  /** The commitment is what {@code shardspark-openvm baseline} prints, from OpenVM's own key. */
  @Test
  void theLayersOfAMachineWithEveryExtensionAreOpenVmsOwn() throws IOException {
    Path batch = work.resolve("batch");
    Commands.program(
            bridge.program(),
            "export",
            "--elf=" + OpenVmExtensionsIT.EXAMPLES.resolve("tour.elf"),
            "--config=" + OpenVmExtensionsIT.EXAMPLES.resolve("tour.toml"),
            "--log-stacking-height=21",
            "--out=" + batch)
        .expect(0);
    Recursion recursion =
        OpenVm.SYSTEM
            .recursion(
                Batch.open(new LocalFolder(batch)).machineDigest(),
                Files.readAllBytes(batch.resolve(FileNames.KEY)))
            .orElseThrow();

    byte[] baseline =
        recursion.filesWith(new byte[0], true, new Compiling(recursion, batch)).get(0).getValue();
    assertThat(StarkBaseline.read(new ByteArrayInputStream(baseline)).machine().spelling())
        .isEqualTo("0x0086e0b71f9d62521a8202889ac26913721721aac40b58e0ba20b9950b3e550e");
  }

  @Test
  void theResultIsKeptAndItsBaselineIsMended() throws IOException {
    Path copy = copy();
    Folders.flipBit(copy.resolve(FileNames.BASELINE), 40);
    shardspark("verify", copy).expect(1, "baseline.json is rejected");

    assertThat(shardspark("compress", copy, options()).expect(0).err()).doesNotContain(" over ");
    assertThat(Folders.contents(copy)).isEqualTo(Folders.contents(proofs()));
  }

  @Test
  void verifyingTheFolderVerifiesItsCompressedProof() throws IOException {
    Path copy = copy();
    assertThat(shardspark("verify", copy).expect(0).out()).contains("verified too stark.proof");
    shardspark("verify", copy, "--baseline", StoredStark.BASELINE).expect(0);
    Commands.program(
            bridge.program(),
            "verify",
            "--machine=" + copy.resolve(FileNames.MACHINE),
            "--key=" + copy.resolve(FileNames.KEY),
            copy)
        .expect(2, "stark.proof is verified against its program");

    Folders.flipBit(copy.resolve(FileNames.STARK_PROOF), 1 << 16);
    shardspark("verify", copy).expect(1, "stark.proof is rejected");
    bridge.verifyGuest(copy).expect(1, "stark.proof");
    bridge.verifyGuest(copy.resolve(FileNames.STARK_PROOF)).expect(1, "stark.proof");
    Files.delete(copy.resolve(FileNames.STARK_PROOF));
    shardspark("verify", copy, "--baseline", StoredStark.BASELINE).expect(2, "has no stark.proof");
  }

  @Test
  void whatCannotEndWellIsRefusedBeforeAnyProving() throws IOException {
    Path copy = copy();
    shardspark("compress", copy, "--mode=wrap", options()).expect(2, "no --mode wrap");

    Files.delete(copy.resolve(FileNames.OUTPUT));
    shardspark("compress", copy, options()).expect(2, "lacks output.bin");

    Files.copy(proofs().resolve(FileNames.OUTPUT), copy.resolve(FileNames.OUTPUT));
    Folders.flipBit(copy.resolve(FileNames.proof(0)), 1 << 16);
    Folders.relist(Folders.manifest(proofs()), copy, 1);
    shardspark("compress", copy, options()).expect(1, FileNames.proof(0));
  }

  private Path copy() throws IOException {
    return Folders.copy(proofs(), work.resolve("proofs"));
  }

  private static List<String> options() {
    return Commands.compressing(bridge.program(), shared);
  }

  private static Path proofs() {
    return shared.resolve("proofs");
  }

  private record Compiling(Recursion recursion, Path batch) implements NodeHost {
    @Override
    public byte[] file(String name) {
      return new FolderReader(new LocalFolder(batch), "").parse(name, InputStream::readAllBytes);
    }

    @Override
    public NodeProgram program(NodeKind kind) {
      var key =
          new BridgeKey(bridge.program(), "openvm", "", new BridgeProgram.Sizes(1 << 22, 21), 0);
      try (var process = org.shardspark.internal.bridge.Bridge.start(key)) {
        return recursion.load(kind, ByteBuffer.wrap(process.compile(kind, recursion.source(this))));
      }
    }

    @Override
    public Witness record(byte[] request, Assembler assembler, IntFunction<ByteBuffer> allocate) {
      throw new UnsupportedOperationException("A baseline needs no node.");
    }
  }
}
