package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamagedFilesTest extends DamagedFiles {
  @Override
  EditedFolder folder() throws IOException {
    return EditedFolder.cubes();
  }

  @Override
  int step() {
    return 1;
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
    EditedFolder.cubes().with(name, Cubes.bytes(foreign)).assertRefusalOf(name).contains(cause);
  }

  @Test
  void aNewerVersionIsRefusedAsSuch() throws IOException {
    String cause = "it has version 2, and this release reads only version 1";
    String current = "\"version\": 1";
    String newer = "\"version\": 2";
    byte[] trace = Cubes.bytes(EditedFolder.SHARD);
    trace["SHRDSPRK".length()] = 2;

    for (String name : List.of(FileNames.BATCH_INDEX, FileNames.MANIFEST)) {
      EditedFolder.cubes().withText(name, current, newer).assertRefusalOf(name).contains(cause);
    }
    EditedFolder.cubes()
        .withMachine(current, "\"version\": 3")
        .assertRefusalOf(FileNames.MACHINE)
        .contains("it has version 3, and this release reads only versions 1 to 2");
    EditedFolder.cubes()
        .with(EditedFolder.SHARD, trace)
        .assertRefusalOf(EditedFolder.SHARD)
        .contains(cause);
  }

  @Test
  void anEditedMachineDoesNotMatchTheIndex() throws IOException {
    EditedFolder.cubes()
        .withMachine("\"queries\": 6", "\"queries\": 1")
        .with(FileNames.BATCH_INDEX, Cubes.bytes(FileNames.BATCH_INDEX))
        .assertRefusalOf(FileNames.MACHINE)
        .contains("its digest is not the one in the index");
  }

  @Test
  void aKeyOutsideTheFieldIsRefused() throws IOException {
    byte[] key = Cubes.bytes(FileNames.KEY);
    ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).putInt(KOALA_BEAR.p());

    EditedFolder.cubes()
        .with(FileNames.KEY, key)
        .assertRefusalOf(FileNames.KEY)
        .contains("the value 2130706433 is outside the field");
  }

  @Test
  void aFailureOfTheStorageIsNotBadInput() throws IOException {
    FolderReader reader = new FolderReader(EditedFolder.cubes(), "Export it again.");

    assertThatThrownBy(
            () ->
                reader.parse(
                    FileNames.KEY,
                    input -> {
                      throw new IOException("Connection reset");
                    }))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll("edited/verifying.key", "Connection reset");
  }
}
