package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
  void twoDotsAfterALinkLeadWhereTheShellsDo() throws IOException {
    Files.createSymbolicLink(
        work.resolve("link"), Files.createDirectories(work.resolve("far/end")));
    Files.write(work.resolve("far/t.csv"), BYTES);
    Files.write(work.resolve("t.csv"), new byte[1]);
    String steps = work + "/link/..";
    String relative = Path.of("").toAbsolutePath().relativize(work) + "/link/..";

    assertThat(List.of(steps, steps + "/end/../", relative, "file:" + steps, "file://" + steps))
        .allSatisfy(
            folder -> assertThat(HadoopFolder.at(folder, HADOOP).read("t.csv", 9)).contains(BYTES));
    assertThat(HadoopFolder.at(Path.of(steps, "t.csv").toUri(), HADOOP))
        .hasToString(work.toRealPath() + "/far/t.csv");
    assertThatThrownBy(() -> HadoopFolder.at(work + "/missing/../t.csv", HADOOP))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("leads through " + work.resolve("missing"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneOfManyThreadsCreatesAFileOrMovesItsOwnThere(boolean moves) {
    HadoopFolder folder = HadoopFolder.at(work.toString(), HADOOP);
    for (int round = 0; round < 50; round++) {
      String name = "file " + round;
      HadoopFile target = new HadoopFile(folder.folder(name));
      Race race =
          new Race(
              number -> {
                HadoopFile own =
                    moves ? new HadoopFile(folder.folder(name + "." + number)) : target;
                try {
                  own.write(out -> out.write(ByteBuffer.wrap(new byte[] {(byte) number})));
                } catch (UncheckedIOException e) {
                  throw new BadInputException("It is another's.", e);
                }
                if (moves) {
                  own.moveTo(target);
                }
              });

      int winner = race.startTogether(8).onlyWinner();

      assertThat(work.resolve(name)).hasBinaryContent(new byte[] {(byte) winner});
    }
  }

  @Test
  void knowsTheFreeSpaceOfALocalFolderThatIsYetToBeMade() throws IOException {
    assertThat(HadoopFolder.at(work + "/new/folder", HADOOP).freeBytes().orElseThrow())
        .isBetween(1L, Files.getFileStore(work).getTotalSpace());
  }

  @Test
  void aPortIsNoPassword() {
    assertThatThrownBy(() -> HadoopFolder.at("nosuch://localhost:8020/a@b", HADOOP))
        .hasMessageContaining("Check the scheme");
  }
}
