package org.shardspark.internal.ownair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.testing.machines.OwnSample;

/** Stored batches are still the lowerings of their machine files, and of no others. */
class OwnStoredTest {
  @ParameterizedTest
  @ValueSource(strings = {"cubes", "fibonacci", "steps", "ledger"})
  void aBatchIsOfItsMachineHoweverThatIsSpelt(String name) throws IOException {
    KeyedMachine keyedMachine = batch(name).keyedMachine();
    String respelt =
        OwnSample.source(name).replace("uses", "count").replace("square * x", "((x))^3");

    assertThatCode(() -> compare(OwnSample.source(name), keyedMachine)).doesNotThrowAnyException();
    assertThatCode(() -> compare(respelt, keyedMachine)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cubes     | flag - 1       | flag - 2         | "flags" has other constraints
          cubes     | cube + offset  | cube + unread    | other constraints
          cubes     | "send": "echo" | "send": "other"  | "flags" has other lookups
          cubes     | , "unread"     | ''               | other public values
          fibonacci | next(a)        | a                | "terms" has other constraints
          fibonacci | "powers"       | "other"          | other chips
          fibonacci | ["x", "y"]     | ["x", "y", "z"]  | other columns
          steps     | 100            | 101              | other links
          ledger    | , "last": -20  | ''               | other links
          """)
  void aBatchIsNotOfAnotherMachine(String name, String from, String to, String cause) {
    assertThatThrownBy(
            () -> compare(OwnSample.source(name).replace(from, to), batch(name).keyedMachine()))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cubes     | "queries" : 124          | "queries" : 123          | parameters are not SP1's
          cubes     | "maxLogRows" : 8         | "maxLogRows" : 23        | parameters are not SP1's
          cubes     | "logStackingHeight" : 8  | "logStackingHeight" : 7  | parameters are not SP1's
          cubes     | "required" : true        | "required" : false       | other shards
          fibonacci | "queryGrindingBits" : 20 | "queryGrindingBits" : 19 | parameters are not OpenVM's
          fibonacci | "required" : true        | "required" : false       | other shards
          fibonacci | "threshold" : 2013265921 | "threshold" : 2147483647 | other shards
          steps     | "links"                  | "ignored"                | other links
          steps     | "shard" : 2              | "shard" : 0              | other links
          ledger    | "links"                  | "ignored"                | other links
          ledger    | "first" : 100            | "first" : 0              | other links
          """)
  void aMachineThatAsksForLessIsNotOfTheFile(String name, String from, String to, String cause)
      throws IOException {
    KeyedMachine weaker = edited(name, from, to);

    assertThatThrownBy(() -> compare(OwnSample.source(name), weaker))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          steps  | "version" : 2     | "version" : 1        | it has links, which need "version": 2
          steps  | "shards" : 3      | "shards" : 4         | a link's public value is 4, outside 0 to 3
          steps  | "first" : 100     | "first" : 2130706433 | a value that a link fixes
          steps  | "first"           | "fist"               | must be left out
          ledger | "version" : 2     | "version" : 1        | it has links, which need "version": 2
          ledger | "end" : 1         | "end" : 8            | a link's public value is 8, outside 0 to 7
          ledger | "required" : true | "required" : false   | that is not required
          """)
  void badLinksAreRefused(String name, String from, String to, String cause) {
    assertThatThrownBy(() -> edited(name, from, to))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void machinesWithoutLinksKeepTheirDigests(@TempDir Path work) throws IOException {
    assertThat(machineDigest(OwnSample.cubes("").write(work.resolve("sp1"))))
        .isEqualTo("fe6baf9dc9a2508a3a1b5957f79ce7f79c96351298ba9e153dbc66e83b8ed50e");
    assertThat(machineDigest(OwnSample.fibonacci().write(work.resolve("openvm"))))
        .isEqualTo("e02150c3134441c037648f98f3626c2cee5a98f5d793db9feb1a746d44cad2d7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"steps", "ledger"})
  void machinesWithLinksGiveTheStoredBatches(String name, @TempDir Path work) throws IOException {
    assertThat(OwnSample.linked(name).write(work).resolve(FileNames.BATCH_INDEX))
        .hasSameBinaryContentAs(OwnSample.storedBatch(name).resolve(FileNames.BATCH_INDEX));
  }

  private static String machineDigest(Path batch) {
    return Batch.open(new LocalFolder(batch)).machineDigest();
  }

  private static KeyedMachine edited(String name, String from, String to) throws IOException {
    Path folder = OwnSample.storedBatch(name);
    byte[] json;
    try (var input = new GZIPInputStream(Files.newInputStream(folder.resolve(FileNames.MACHINE)))) {
      json = new String(input.readAllBytes(), UTF_8).replace(from, to).getBytes(UTF_8);
    }
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    try (var output = new GZIPOutputStream(gzip)) {
      output.write(json);
    }
    return batch(name)
        .keyedMachine()
        .system()
        .readMachine(new ByteArrayInputStream(gzip.toByteArray()), Sha256.of(json))
        .withKey(Files.readAllBytes(folder.resolve(FileNames.KEY)));
  }

  private static void compare(String json, KeyedMachine keyedMachine) {
    keyedMachine.system().lower(OwnJson.parse(json)).requireSame(keyedMachine);
  }

  private static Batch batch(String name) {
    return Batch.open(new LocalFolder(OwnSample.storedBatch(name)));
  }
}
