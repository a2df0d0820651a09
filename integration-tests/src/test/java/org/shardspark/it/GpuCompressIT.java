package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.node.Tree;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.storage.OutputFolder;

/**
 * Trees of several levels, over precompile, core and memory shards. It needs a card and the bridge.
 */
class GpuCompressIT {
  private static final String CELLS = "4194304";

  @TempDir static Path shared;
  private static Bridge bridge;

  @TempDir Path work;

  @BeforeAll
  static void proveWithoutFaults() throws IOException {
    GpuIT.requireCard();
    bridge = Bridge.orSkip();
    Files.writeString(stdin(), "2000");
    shardspark(prove(clean(), "compressed")).expect(0, "The join of leaves 0 to ");
  }

  @Test
  void sp1AndWeAcceptTheProof() {
    assertThat(leaves()).isGreaterThan(5);

    bridge.verify("keccak", clean().resolve(FileNames.PROOF)).expect(0);
    shardspark("verify", clean().resolve(FileNames.PROOF), "--program-key", programKey()).expect(0);
    assertThat(clean().resolve(OutputFolder.UNNUMBERED)).doesNotExist();
  }

  /** Its one shard has the memory's chips too, and its leaf is the root. */
  @Test
  void aRunOfOneShardGivesTheCpusBytes() {
    shardspark("prove", Commands.EXAMPLE, "--out", work, "--mode=compressed", options()).expect(0);

    assertThat(work.resolve(FileNames.PROOF)).hasBinaryContent(StoredCompressed.bytes());
  }

  /** A small program leaves the most room for main columns. */
  @Test
  void theFullestShardsHaveAllowedKeysAndFitASmallCard() throws IOException {
    Path input = Files.writeString(work.resolve("input"), "750000");
    Path out = work.resolve("proofs");
    Path lean = work.resolve("lean");
    List<Object> prove =
        List.of("prove", "--elf", bridge.elf("keccak"), "--stdin", input, "--mode=compressed");

    shardspark(prove, "--out", out, options()).expect(0);
    shardspark(prove, "--out", lean, "--gpu-memory=8g", options()).expect(0);

    assertThat(Folders.manifest(out).shards()).anyMatch(shard -> shard.cells() > 190L << 21);
    bridge.verify("keccak", out.resolve(FileNames.PROOF)).expect(0);
    assertThat(lean.resolve(FileNames.PROOF)).hasSameBinaryContentAs(out.resolve(FileNames.PROOF));
  }

  @Test
  void manyGivenProofsJoinSeveralShards() throws IOException {
    Path key = Files.writeString(work.resolve("key"), programKey());
    List<Object> claim =
        List.of(
            "--stdin",
            key,
            "--stdin",
            clean().resolve(FileNames.OUTPUT),
            "--proof",
            clean().resolve(FileNames.PROOF));
    Path out = work.resolve("proofs");

    shardspark(
            "prove",
            "--elf",
            bridge.elf("aggregate"),
            Collections.nCopies(6, claim),
            "--out",
            out,
            "--mode=compressed",
            "--conf=" + Settings.SHARD_CELLS + "=" + CELLS,
            options())
        .expect(0, "The leaf of the guest's proof 6");

    assertThat(Folders.manifest(out).shards()).hasSizeGreaterThan(1);
    bridge.verify("aggregate", out).expect(0);
    shardspark("verify", out).expect(0);
  }

  @Test
  void aBatchAndAFolderOfCoreProofsGiveTheSameBytes() {
    Path batch = work.resolve("batch");
    bridge.export("keccak", stdin(), batch, Map.of("ELEMENT_THRESHOLD", CELLS)).expect(0);

    shardspark("prove", batch, "--out", work.resolve("a"), "--mode=compressed", options())
        .expect(0);
    shardspark(prove(work.resolve("b"), "core")).expect(0);
    shardspark("compress", work.resolve("b"), options()).expect(0);

    assertIsClean(work.resolve("a"));
    assertIsClean(work.resolve("b"));
  }

  @Test
  void aFolderWithTheProofsOfAnotherOrderIsRefusedUntilTheyAreRestored() throws IOException {
    List<Integer> order = new ArrayList<>(IntStream.range(0, leaves()).boxed().toList());
    Collections.swap(order, 1, 2);
    Path copy = Folders.rearrange(clean(), work.resolve("swapped"), order);
    Files.copy(clean().resolve(FileNames.OUTPUT), copy.resolve(FileNames.OUTPUT));

    shardspark("compress", copy, options()).expect(1, "The join of leaves", "rejects");

    assertThat(copy.resolve(FileNames.PROOF)).doesNotExist();
    for (String name : List.of(FileNames.proof(1), FileNames.proof(2), FileNames.MANIFEST)) {
      Files.copy(clean().resolve(name), copy.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
    shardspark("compress", copy, options()).expect(0, "kept from an earlier run");
    assertIsClean(copy);
  }

  @Test
  void sp1AcceptsTheWrapOfAnEarlierProof() throws IOException {
    Path copy = Folders.copy(clean(), work.resolve("proofs"));

    Outcome outcome = shardspark("compress", copy, "--mode=wrap", options()).expect(0, "The wrap");

    assertThat(outcome.err()).doesNotContain("leaf");
    bridge.verify("keccak", copy.resolve(FileNames.WRAP)).expect(0);
    assertIsClean(copy);
    shardspark("compress", copy, "--mode=wrap", options()).expect(0, "The wrap: kept");
  }

  @Test
  void aDriverThatIsKilledAtEachLevelIsResumedWithItsNodes() throws IOException {
    Path out = work.resolve("proofs");
    for (String file : aFileOfEachLevel()) {
      Kills.ofDriver(prove(FaultyDisk.uri(out), "compressed"), file, work);
    }

    Outcome outcome = shardspark(prove(out, "compressed")).expect(0);

    assertThat(outcome.err().lines().filter(line -> line.matches("The (leaf|join).*")))
        .isNotEmpty()
        .allMatch(line -> line.endsWith("kept from an earlier run"));
    assertIsClean(out);
  }

  @Test
  void anExecutorThatIsKilledAtEachLevelIsReplaced() throws IOException {
    for (String file : aFileOfEachLevel()) {
      Path out = work.resolve("proofs-" + file);
      Outcome outcome = Kills.ofExecutor(prove(FaultyDisk.uri(out), "compressed"), file, work);

      assertThat(outcome.expect(0).failedAttempts()).isPositive();
      assertIsClean(out);
    }
  }

  private static List<String> aFileOfEachLevel() {
    Tree inner = Tree.of(leaves(), 4).children().get(0);
    return List.of(
        "leaf-core-1.node",
        "join-0-" + (inner.leaves() - 1) + ".node",
        "join-0-" + (leaves() - 1) + ".node",
        FileNames.COMPRESSED);
  }

  private static void assertIsClean(Path proofs) {
    assertThat(proofs.resolve(FileNames.PROOF))
        .hasSameBinaryContentAs(clean().resolve(FileNames.PROOF));
    assertThat(proofs.resolve(OutputFolder.UNNUMBERED)).doesNotExist();
  }

  private static List<Object> prove(Object out, String mode) {
    return List.of(
        "prove",
        "--elf",
        bridge.elf("keccak"),
        "--stdin",
        stdin(),
        "--out",
        out,
        "--mode=" + mode,
        "--conf=" + Settings.SHARD_CELLS + "=" + CELLS,
        options());
  }

  private static List<String> options() {
    return List.of(
        "--device=gpu",
        "--conf=" + Settings.BRIDGE + "=" + bridge.program(),
        "--conf=" + Settings.PROGRAM_CACHE + "=" + shared.resolve("programs"));
  }

  private static String programKey() {
    return ProofFolder.open(new LocalFolder(clean())).keyRules().programKey().orElseThrow();
  }

  private static int leaves() {
    return Folders.manifest(clean()).shards().size();
  }

  private static Path stdin() {
    return shared.resolve("stdin");
  }

  private static Path clean() {
    return shared.resolve("proofs");
  }
}
