package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;

class DamagedFilesTest {
  static List<String> files() {
    return List.of(
        FileNames.BATCH_INDEX,
        FileNames.MANIFEST,
        FileNames.KEY,
        FileNames.MACHINE,
        FileNames.PREPROCESSED,
        EditedCubes.SHARD);
  }

  @ParameterizedTest
  @MethodSource("files")
  void aMissingFileIsNamed(String name) throws IOException {
    new EditedCubes().without(name).assertRefusalOf(name).contains("it is missing");
  }

  @ParameterizedTest
  @MethodSource("files")
  void aFileCutAnywhereIsRefused(String name) throws IOException {
    byte[] bytes = Cubes.bytes(name);
    int end = name.endsWith(".json") ? bytes.length - "\n".length() : bytes.length;
    EditedCubes folder = new EditedCubes();

    for (int length = 0; length < end; length++) {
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
    EditedCubes folder = new EditedCubes();

    for (int bit = 0; bit < Byte.SIZE * folder.size(name); bit++) {
      byte[] bytes = Cubes.bytes(name);
      bytes[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
      folder.with(name, bytes).assertRefusalOf(name);
    }
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          shard-00000.trace,  shard-00000.proof,  it is not a trace file
          shard-00000.trace,  shard-00001.trace,  its digest is not the one in the index
          preprocessed.trace, shard-00000.trace,  its digest is not the one in the index
          machine.json.gz,    batch.json,         it is not intact gzip
          verifying.key,      preprocessed.trace, a key has 104 bytes
          batch.json,         manifest.json,      /format must be one of [shardspark-batch]
          manifest.json,      batch.json,         /format must be one of [shardspark-proofs]
          batch.json,         machine.json.gz,    line 1 is not valid JSON
          """)
  void aForeignFileIsRefused(String name, String foreign, String cause) throws IOException {
    new EditedCubes().with(name, Cubes.bytes(foreign)).assertRefusalOf(name).contains(cause);
  }

  @Test
  void aNewerVersionIsRefusedAsSuch() throws IOException {
    String cause = "it has version 2, and this release reads only version 1";
    String current = "\"version\": 1";
    String newer = "\"version\": 2";
    byte[] trace = Cubes.bytes(EditedCubes.SHARD);
    trace["SHRDSPRK".length()] = 2;

    for (String name : List.of(FileNames.BATCH_INDEX, FileNames.MANIFEST)) {
      new EditedCubes().withText(name, current, newer).assertRefusalOf(name).contains(cause);
    }
    new EditedCubes()
        .withMachine(current, newer)
        .assertRefusalOf(FileNames.MACHINE)
        .contains(cause);
    new EditedCubes()
        .with(EditedCubes.SHARD, trace)
        .assertRefusalOf(EditedCubes.SHARD)
        .contains(cause);
  }

  @Test
  void anEditedMachineDoesNotMatchTheIndex() throws IOException {
    new EditedCubes()
        .withMachine("\"queries\": 6", "\"queries\": 1")
        .with(FileNames.BATCH_INDEX, Cubes.bytes(FileNames.BATCH_INDEX))
        .assertRefusalOf(FileNames.MACHINE)
        .contains("its digest is not the one in the index");
  }

  @Test
  void aKeyOutsideTheFieldIsRefused() throws IOException {
    byte[] key = Cubes.bytes(FileNames.KEY);
    ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).putInt(KOALA_BEAR.p());

    new EditedCubes()
        .with(FileNames.KEY, key)
        .assertRefusalOf(FileNames.KEY)
        .contains("the value 2130706433 is outside the field");
  }

  @Test
  void aReplacedOrTruncatedProofIsInvalid() throws IOException {
    EditedCubes folder = new EditedCubes();
    ProofFolder proofs = ProofFolder.open(folder);

    folder.with(EditedCubes.PROOF, Cubes.bytes(FileNames.proof(1)));
    assertThatThrownBy(() -> proofs.readProof(0))
        .isInstanceOf(InvalidException.class)
        .hasMessageStartingWith("cubes/shard-00000.proof is invalid: its digest is not");
    folder.with(EditedCubes.PROOF, Arrays.copyOf(Cubes.bytes(EditedCubes.PROOF), 1000));
    assertThatThrownBy(() -> proofs.readProof(0))
        .isInstanceOf(InvalidException.class)
        .hasMessageStartingWith("cubes/shard-00000.proof is invalid: it is truncated");
  }

  @Test
  void aFailureOfTheStorageIsNotBadInput() throws IOException {
    FolderReader reader = new FolderReader(new EditedCubes(), "Export it again.");

    assertThatThrownBy(
            () ->
                reader.parse(
                    FileNames.KEY,
                    input -> {
                      throw new IOException("Connection reset");
                    }))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll("cubes/verifying.key", "Connection reset");
  }
}
