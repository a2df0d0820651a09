package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;

class OutputFolderTest {
  private static final Configuration HADOOP = new Configuration();
  private static final Batch BATCH =
      Batch.open(
          new LocalFolder(Path.of(System.getProperty("shardspark.root"), "examples/fibonacci")));

  @TempDir Path out;

  @Test
  void takesBackWhatARunOnItsBatchLeft() throws IOException {
    open(out).claim();
    for (String name : List.of(FileNames.proof(0), FileNames.MANIFEST, ".DS_Store")) {
      Files.createFile(out.resolve(name));
    }

    assertThatCode(() -> open(out)).doesNotThrowAnyException();
  }

  @Test
  void mendsAClaimThatWasCutShort() throws IOException {
    Files.createFile(out.resolve(OutputFolder.BATCH_DIGEST));
    OutputFolder run = open(out);
    run.claim();

    run.writer().publish(FileNames.proof(0), new byte[1], HADOOP);

    assertThat(out.resolve(OutputFolder.BATCH_DIGEST)).hasContent(BATCH.digest());
  }

  @ParameterizedTest
  @CsvSource({
    "notes.txt, true",
    "shard-00001.proof, true",
    "shard-00000.proof, false",
    "manifest.json, false"
  })
  void refusesAFolderWithAFileThatItDidNotWrite(String name, boolean claimed) throws IOException {
    if (claimed) {
      open(out).claim();
    }
    Files.createFile(out.resolve(name));

    assertThatThrownBy(() -> open(out))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("holds " + name);
  }

  @Test
  void refusesAFile() throws IOException {
    Path file = Files.createFile(out.resolve("file"));

    assertThatThrownBy(() -> open(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("is a file");
  }

  private static OutputFolder open(Path folder) {
    OutputFolder output =
        new OutputFolder(HadoopFolder.at(folder.toString(), HADOOP), BATCH.digest());
    output.requireOwn(BATCH.shardCount());
    return output;
  }
}
