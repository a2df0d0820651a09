package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.storage.OutputFolder;

/**
 * The smallest whole tree: the leaves of a given proof and of one shard, and their join. It needs
 * SP1's bridge, and uses the card if there is one.
 */
class CompressIT {
  @TempDir static Path shared;
  private static Bridge bridge;

  @TempDir Path work;

  @BeforeAll
  static void aggregateTheStoredProof() throws IOException {
    bridge = Bridge.orSkip();
    Commands.launcher(
            shared,
            "prove",
            "--elf",
            bridge.elf("aggregate"),
            "--stdin",
            Files.writeString(shared.resolve("key"), StoredCompressed.PROGRAM_KEY),
            "--stdin",
            Commands.EXAMPLE.resolve(FileNames.OUTPUT),
            "--proof",
            Files.write(shared.resolve("given.bin"), StoredCompressed.bytes()),
            "--mode=compressed",
            "--out=proofs",
            options())
        .expect(0, "The leaf of the guest's proof 1", "The join of leaves 0 to 1");
  }

  @Test
  void sp1AndWeAcceptTheFolderAndItsProof() {
    String key = ProofFolder.open(new LocalFolder(proofs())).keyRules().programKey().orElseThrow();

    bridge.verify("aggregate", proofs()).expect(0);
    shardspark("verify", proofs().resolve(FileNames.PROOF), "--program-key", key).expect(0);

    assertThat(shardspark("verify", proofs()).expect(0).out())
        .contains("compressed.bin, proof.bin");
    assertThat(proofs().resolve(OutputFolder.UNNUMBERED)).doesNotExist();
  }

  @Test
  void theResultIsKeptAndACopyThatWasCutShortIsMended() throws IOException {
    Path copy = copy();
    byte[] proof = Files.readAllBytes(copy.resolve(FileNames.PROOF));
    Files.write(copy.resolve(FileNames.PROOF), Arrays.copyOf(proof, proof.length / 2));

    assertThat(shardspark("compress", copy, options()).expect(0).err()).doesNotContain("leaf");

    assertThat(Folders.contents(copy)).isEqualTo(Folders.contents(proofs()));
  }

  @Test
  void theCoreProofsAloneDoNotBackTheClaim() throws IOException {
    Path copy = copy();
    Files.delete(copy.resolve(FileNames.PROOF));
    Files.delete(copy.resolve(FileNames.COMPRESSED));

    shardspark("verify", copy).expect(1, "proofs that nobody has verified");
    shardspark("compress", copy, options()).expect(2, "has lost its compressed proof");
  }

  @Test
  void theUsersOwnFilesStay() throws IOException {
    Path copy = copy();
    Path notes = Files.createDirectory(copy.resolve(OutputFolder.WORK)).resolve("notes.txt");
    Files.writeString(notes, "mine");
    shardspark("compress", copy, options()).expect(2, "work is in the way");
    assertThat(notes).hasContent("mine");

    Files.move(notes, copy.resolve(FileNames.PROOF), StandardCopyOption.REPLACE_EXISTING);
    shardspark("compress", copy, options()).expect(2, "proof.bin is no copy");
    assertThat(copy.resolve(FileNames.PROOF)).hasContent("mine");
  }

  @Test
  void whatCannotEndWellIsRefusedBeforeAnyProving() throws IOException {
    Path out = work.resolve("out");
    List<Object> prove = List.of("prove", "--out", out, options());

    shardspark(prove, TinyRun.write(work.resolve("tiny"), 1), "--mode=compressed")
        .expect(2, "Only the proofs of SP1's and OpenVM's programs");
    shardspark(prove, Commands.EXAMPLE, "--mode=fast").expect(2, "compressed");
    shardspark(prove, Commands.EXAMPLE, "--mode=groth16").expect(2, "--circuits");
    shardspark(prove, Commands.EXAMPLE, "--mode=plonk", "--circuits", work.resolve("none"))
        .expect(2, "none");

    assertThat(out).isEmptyDirectory();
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
}
