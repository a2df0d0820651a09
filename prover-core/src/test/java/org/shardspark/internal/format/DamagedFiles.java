package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;

/** What damage to its files does to a folder of any proof system. */
abstract class DamagedFiles {
  abstract EditedFolder folder() throws IOException;

  /** From one place of damage to the next. */
  abstract int step();

  static List<String> files() {
    return List.of(
        FileNames.BATCH_INDEX,
        FileNames.MANIFEST,
        FileNames.KEY,
        FileNames.MACHINE,
        FileNames.PREPROCESSED,
        EditedFolder.SHARD);
  }

  @ParameterizedTest
  @MethodSource("files")
  void aMissingFileIsNamed(String name) throws IOException {
    folder().without(name).assertRefusalOf(name).contains("it is missing");
  }

  @ParameterizedTest
  @MethodSource("files")
  void aFileCutAnywhereIsRefused(String name) throws IOException {
    EditedFolder folder = folder();
    byte[] bytes = folder.original(name);
    int end = bytes[bytes.length - 1] == '\n' ? bytes.length - 1 : bytes.length;

    for (int length = 0; length < end; length += step()) {
      folder
          .with(name, Arrays.copyOf(bytes, length))
          .assertRefusalOf(name)
          .containsAnyOf(
              "it is truncated", "it is empty", "is not valid JSON", "a key has 104 bytes");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {FileNames.KEY, FileNames.PREPROCESSED, "shard-00000.trace"})
  void anyFlippedBitIsFound(String name) throws IOException {
    EditedFolder folder = folder();

    for (int bit = 0; bit < Byte.SIZE * folder.size(name); bit += step()) {
      byte[] bytes = folder.original(name);
      bytes[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
      folder.with(name, bytes).assertRefusalOf(name);
    }
  }

  @Test
  void aReplacedOrTruncatedProofIsInvalid() throws IOException {
    EditedFolder folder = folder();
    ProofFolder proofs = ProofFolder.open(folder);

    byte[] other = folder.original(EditedFolder.PROOF);
    other[other.length - Long.BYTES] ^= 1;
    folder.with(EditedFolder.PROOF, other);
    assertThatThrownBy(() -> proofs.readProof(0))
        .isInstanceOf(InvalidException.class)
        .hasMessageStartingWith("edited/shard-00000.proof is invalid: its digest is not");
    folder.with(EditedFolder.PROOF, Arrays.copyOf(folder.original(EditedFolder.PROOF), 1000));
    assertThatThrownBy(() -> proofs.readProof(0))
        .isInstanceOf(InvalidException.class)
        .hasMessageStartingWith("edited/shard-00000.proof is invalid: it is truncated");
  }
}
