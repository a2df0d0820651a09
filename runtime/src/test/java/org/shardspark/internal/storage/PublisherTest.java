package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublisherTest {
  private static final byte[] BYTES = {1, 2, 3};

  @TempDir Path work;

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 4})
  void replacesAFileThatOnlyStartsRight(int length) throws IOException {
    Files.write(work.resolve("file"), Arrays.copyOf(BYTES, length));

    publisher().publish("file", BYTES);

    assertThat(work.resolve("file")).hasBinaryContent(BYTES);
  }

  @Test
  void leavesARightFileUntouched() throws IOException {
    Path file = Files.write(work.resolve("file"), BYTES);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));

    publisher().publish("file", BYTES);

    assertThat(Files.getLastModifiedTime(file).toMillis()).isZero();
  }

  @Test
  void aWriterThatLostTheRaceTruncatesNothing() throws IOException {
    Files.write(work.resolve("file"), BYTES);

    publisher().folder().create("file", new byte[0]);

    assertThat(work.resolve("file")).hasBinaryContent(BYTES);
  }

  @Test
  void givesUpOnAFileThatNeverDoes() {
    assertThatThrownBy(() -> publisher().publish("file", BYTES, 4, found -> false))
        .hasMessageContaining("does not keep what is written");
  }

  private Publisher publisher() {
    return new Publisher(HadoopFolder.at(work.toString(), new Configuration()));
  }
}
