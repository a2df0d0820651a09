package org.shardspark.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFilesTest {
  private final String manifest = new String(Cubes.bytes(FileNames.MANIFEST), UTF_8);

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsReadsTheSame(String encoding) throws IOException {
    String saved = "\uFEFF" + manifest.replace("\n", "\r\n");

    assertThat(read(saved.getBytes(encoding))).isEqualTo(Cubes.PROOFS.manifest());
  }

  @Test
  void membersComeInAnyOrderAndUnknownOnesAreIgnored() throws IOException {
    String edited =
        manifest
            .replace("\"version\": 1,", "\"note\": {\"key\": [1, {\"shards\": null}]},")
            .replace("]\n}", "], \"more\": 1.5, \"version\": 1}");

    assertThat(read(edited.getBytes(UTF_8))).isEqualTo(Cubes.PROOFS.manifest());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version": 1, | ''                          | it must be an object with the member "version"
          "version": 1  | "version": "1"              | /version must be a whole number
          "version": 1  | "version": 1.0              | /version must be a whole number
          "version": 1  | "version": 4294967297       | /version must be below 2^31
          "version": 1  | "version": 1, "version": 1  | line 3 is not valid JSON (Duplicate field
          "version": 1  | "version": 1 // First.      | line 3 is not valid JSON
          "key": "      | "key": "0x                  | /key must be 64 lower-case hexadecimal digits
          "key":        | "cycles": -1, "key":        | /cycles must be zero or more
          "key":        | "cycles": null, "key":      | /cycles must be a whole number
          "key":        | "programKey": "0x1", "key": | /programKey must be 0x and 64
          "key":        | "output": "abc", "key":     | /output must be at most 1024 bytes in
          "shards": [   | "shards": 2, "rest": [      | /shards must be a list
          "shards": [   | "shards": [], "rest": [     | the number of shards is 0
          "shards": [   | "shards": [null,            | /shards/0 must be an object
          "proof"       | "Proof"                     | /shards/0 must be an object with the member "proof"
          "cells": 41   | "cells": -41                | /shards/0/cells must be zero or more
          "CPU"         | null                        | /shards/0/device must be a string
          0.25          | "0,25"                      | /shards/0/millis/upload must be a number
          0.25          | NaN                         | (Non-standard token 'NaN').
          """)
  void aWrongValueIsNamedByItsPlace(String old, String replacement, String cause)
      throws IOException {
    EditedFolder.cubes()
        .withText(FileNames.MANIFEST, old, replacement)
        .assertRefusalOf(FileNames.MANIFEST)
        .contains(cause)
        .doesNotContain("Feature");
  }

  @Test
  void aSecondDocumentIsRefused() {
    assertThatThrownBy(() -> read(manifest.repeat(2).getBytes(UTF_8)))
        .hasMessageContaining("it goes on after its last brace");
  }

  @Test
  void deepNestingIsRefused() throws IOException {
    EditedFolder.cubes()
        .withText(FileNames.MANIFEST, "{", "{\"deep\": " + "[".repeat(100_000))
        .assertRefusalOf(FileNames.MANIFEST)
        .contains("it is past a limit");
  }

  @Test
  void theLongestManifestCanBeReadBack() throws IOException {
    Manifest.Shard shard =
        new Manifest.Shard(
            "0".repeat(64),
            1L << 29,
            "d".repeat(100),
            times(13),
            times(8),
            new Manifest.Usage("7", 3, 1L << 36, 1L << 35));
    List<Manifest.Shard> shards = Collections.nCopies(Manifest.MAX_SHARDS, shard);
    ByteArrayOutputStream file = new ByteArrayOutputStream();

    new Manifest("1".repeat(64), "2".repeat(64), shards).write(file);

    assertThat(read(file.toByteArray()).shards()).hasSize(Manifest.MAX_SHARDS).endsWith(shard);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, RunFacts.MAX_OUTPUT_BYTES})
  void aRunsFactsAreReadBackAndChangeNoListedFile(int outputBytes) throws IOException {
    Manifest bare = Cubes.PROOFS.manifest();
    RunFacts run =
        new RunFacts(
            OptionalLong.of(1L << 40),
            Optional.of("0x" + "a".repeat(64)),
            Optional.of("b".repeat(64)),
            Optional.of("c0".repeat(outputBytes)));
    ByteArrayOutputStream file = new ByteArrayOutputStream();

    new Manifest(bare.machineDigest(), bare.keyDigest(), run, bare.shards()).write(file);

    assertThat(read(file.toByteArray()).run()).isEqualTo(run);
    assertThat(read(file.toByteArray()).listsTheSameFilesAs(bare)).isTrue();
  }

  @Test
  void aBatchIsTheSameBatchWithItsCycles() throws IOException {
    BatchIndex bare = BatchIndex.read(EditedFolder.cubes());
    byte[] file = new BatchIndex(bare.setup(), OptionalLong.of(7), bare.shards()).bytes();

    BatchIndex counted = BatchIndex.read(EditedFolder.cubes().with(FileNames.BATCH_INDEX, file));

    assertThat(counted.cycles()).hasValue(7);
    assertThat(counted.digest()).isEqualTo(bare.digest());
  }

  private static Map<String, Double> times(int count) {
    return IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> "t" + i, i -> 0.5));
  }

  private static Manifest read(byte[] bytes) throws IOException {
    return Manifest.read(EditedFolder.cubes().with(FileNames.MANIFEST, bytes));
  }
}
