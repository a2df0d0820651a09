package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.BadInputException;

class HadoopFolderTest {
  private static final Configuration HADOOP = new Configuration();
  private static final byte[] BYTES = {1, 2, 3};

  @TempDir Path work;

  @ParameterizedTest
  @ValueSource(strings = {"plain", "with space", "12:30", "100%", "a%20b", "x[1]*", "a#b?c"})
  void aPathAndItsUrisNameOneFolder(String name) {
    Path folder = work.resolve(name);
    HadoopFolder byPath = HadoopFolder.at(folder.toString(), HADOOP);
    byPath.create("file", BYTES);

    assertThat(folder.resolve("file")).hasBinaryContent(BYTES);
    assertThat(folder.toFile().list()).as("no checksum files").containsExactly("file");
    assertThat(HadoopFolder.at(byPath.uri(), HADOOP).read("file", 9)).contains(BYTES);
    assertThat(HadoopFolder.at(folder.toUri().toString(), HADOOP).read("file", 9)).contains(BYTES);
  }

  @ParameterizedTest
  @CsvSource({"'', no path or URI", "nosuch://bucket/batch, Check the scheme"})
  void refusesALocationThatItCannotUse(String location, String message) {
    assertThatThrownBy(() -> HadoopFolder.at(location, HADOOP))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFailureToWriteNamesTheFile() throws IOException {
    Path below = Files.createFile(work.resolve("file")).resolve("folder");

    assertThatThrownBy(() -> HadoopFolder.at(below.toString(), HADOOP).create("proof", BYTES))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageStartingWith(below.resolve("proof") + " cannot be written");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"s3a://key:secret@bucket/batch", "s3a://key:sec/ret@bucket", "x://a:1b@c"})
  void refusesAPasswordWithoutRepeatingIt(String location) {
    assertThatThrownBy(() -> HadoopFolder.at(location, HADOOP))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("password")
        .hasMessageNotContaining("@");
  }

  @Test
  void aPortIsNoPassword() {
    assertThatThrownBy(() -> HadoopFolder.at("nosuch://localhost:8020/a@b", HADOOP))
        .hasMessageContaining("Check the scheme");
  }
}
