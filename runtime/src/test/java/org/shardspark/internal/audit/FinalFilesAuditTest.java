package org.shardspark.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.storage.HadoopFolder;

/** The folder has the example's machine and key. Its core proofs are not read here. */
class FinalFilesAuditTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("shardspark.root"), "examples/fibonacci");
  private static final byte[] GROTH16 = {3, 0, 0, 0, 75};

  @TempDir Path folder;

  @BeforeEach
  void describeTheProgram() throws IOException {
    Files.copy(EXAMPLE.resolve(FileNames.MACHINE), folder.resolve(FileNames.MACHINE));
    list(Files.readAllBytes(EXAMPLE.resolve(FileNames.KEY)));
  }

  @Test
  void onlyAVerifiedCompressedProofBacksDeferredProofs() throws IOException {
    write(FileNames.GROTH16, GROTH16);
    write(FileNames.PROOF, GROTH16);
    assertThat(audit().deferredDigest()).isEmpty();

    write(FileNames.COMPRESSED, StoredCompressed.bytes());
    FinalFilesAudit audit = audit();
    FinalFiles files =
        audit.ofOutput(Optional.of(StoredCompressed.proof().root().claim().outputDigest()));

    assertThat(audit.deferredDigest()).contains(Collections.nCopies(Digest.LENGTH, 0));
    assertThat(files.verified()).containsExactly(FileNames.COMPRESSED);
    assertThat(files.unchecked()).containsOnlyKeys(FileNames.GROTH16, FileNames.PROOF);
  }

  @Test
  void aProofOfAnotherOutputOrProgramIsRejected() throws IOException {
    write(FileNames.PROOF, StoredCompressed.bytes());
    assertThatThrownBy(() -> audit().ofOutput(Optional.of(Collections.nCopies(32, 0))))
        .isInstanceOf(InvalidException.class)
        .hasMessageContainingAll("proof.bin is rejected", "another output");

    byte[] key = Files.readAllBytes(folder.resolve(FileNames.KEY));
    key[0] ^= 4;
    list(key);
    assertThatThrownBy(this::audit)
        .hasMessageContainingAll("proof.bin is rejected", "another program");
  }

  @Test
  void aFileMustBeWhatItsNamePromises() throws IOException {
    assertRejected(FileNames.COMPRESSED, GROTH16, "another mode, groth16");
    assertRejected(FileNames.PLONK, GROTH16, "another mode, groth16");
    assertRejected(FileNames.WRAP, StoredCompressed.bytes(), "another mode, compressed");
    assertRejected(FileNames.PROOF, StoredCompressed.proof().root().encode(), "It has no output");
    assertRejected(FileNames.PROOF, new byte[0], "cannot be decoded");
  }

  private void assertRejected(String name, byte[] bytes, String cause) throws IOException {
    write(name, bytes);
    assertThatThrownBy(this::audit)
        .isInstanceOf(InvalidException.class)
        .hasMessageContainingAll(name + " is rejected", cause);
    Files.delete(folder.resolve(name));
  }

  private FinalFilesAudit audit() {
    HadoopFolder place = HadoopFolder.at(folder.toString(), new Configuration());
    return FinalFilesAudit.verify(place, ProofFolder.open(place), Optional.empty());
  }

  private void list(byte[] key) throws IOException {
    write(FileNames.KEY, key);
    String machine = Batch.open(new LocalFolder(EXAMPLE)).machineDigest();
    try (OutputStream out = Files.newOutputStream(folder.resolve(FileNames.MANIFEST))) {
      new Manifest(machine, Sha256.of(key), List.of(Manifest.Shard.of("0".repeat(64)))).write(out);
    }
  }

  private void write(String name, byte[] bytes) throws IOException {
    Files.write(folder.resolve(name), bytes);
  }
}
