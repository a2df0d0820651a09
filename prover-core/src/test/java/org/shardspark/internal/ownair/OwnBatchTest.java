package org.shardspark.internal.ownair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.openvm.OpenVm;
import org.shardspark.internal.openvm.OpenVmKeyedMachine;
import org.shardspark.internal.openvm.security.Presets;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.testing.machines.OwnSample;
import org.shardspark.internal.testing.machines.Segments;

/** The choice of a proof system, its parameters, and the tables that it admits. */
class OwnBatchTest {
  @ParameterizedTest
  @CsvSource({
    "x^3 - y, sp1, 22",
    "x^4 - y, openvm, 21",
    "x^8, openvm, 21",
    "next(x) - y, openvm, 24",
    "lastRow() * x * y, openvm, 24"
  })
  void theMachineDecidesTheSystem(String constraint, String system, int logRows) {
    OwnBatch batch = new OwnBatch(OwnSample.single(constraint));

    assertThat(batch.system()).isEqualTo(system);
    assertThat(batch.maxRows(batch.machine().chips().get(0))).isEqualTo(1 << logRows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''     | x^9                 | constraint "c1" of chip "main" has degree 9, and OpenVM allows 8
          ''     | ((x^255)^255)^255   | "c1" of chip "main" has a vast degree
          sp1    | x^4                 | "c1" of chip "main" has degree 4, and SP1 allows 3
          sp1    | next(x)             | "c1" of chip "main" reads the next row
          sp1    | firstRow() * x      | "c1" of chip "main" has a selector
          plonk  | x                   | its system is none of [openvm, sp1]
          """)
  void whatTheSystemLacksIsRefusedByName(String system, String constraint, String cause) {
    OwnMachine machine = OwnSample.single("x", constraint).withSystem(system);

    assertThatThrownBy(() -> new OwnBatch(machine))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"x * x, has degree 2", "x + offset, reads a public value"})
  void sp1TakesOnlyLookupsThatAreAffineInTheRow(String value, String cause) {
    OwnMachine machine =
        OwnJson.parse(OwnJson.print(OwnSample.stored("cubes")).replace("x + x + 1", value));

    assertThat(new OwnBatch(machine).system()).isEqualTo("openvm");
    assertThatThrownBy(() -> new OwnBatch(machine.withSystem("sp1")))
        .hasMessageContaining("lookup \"x is small\" of chip \"Würfel\" " + cause);
  }

  @ParameterizedTest
  @CsvSource({"254, 22", "255, 21"})
  void sp1sShardsMakeFewerLookupsThanThePrime(int halfTheLookups, int logRows) {
    OwnMachine buses = OwnSample.buses(halfTheLookups - 1).machine();
    OwnChip.Message extra = buses.chips().get(0).lookups().get(0);
    OwnChip narrow =
        new OwnChip(
            "narrow", List.of("c0"), List.of("p"), List.of(), List.of(), List.of(extra, extra));
    List<OwnChip> chips = Stream.concat(buses.chips().stream(), Stream.of(narrow)).toList();

    assertThat(
            new OwnBatch(new OwnMachine("Many", "", List.of(), List.of(), chips)).maxRows(narrow))
        .isEqualTo(1 << logRows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sp1    | flags       | 4194305 | 4194305 rows in shard 1, and the limit is 4194304. Split the tables
          openvm | flags       | 5       | needs a power of two. Fill it up to 8
          sp1    | Würfel      | 0       | Chip "Würfel" has no rows in shard 1
          sp1    | range table | 4       | 4 rows in shard 1, and its preprocessed columns have 8
          sp1    | other       | 1       | has no chip "other"
          """)
  void badHeightsAreRefused(String system, String chip, int rows, String cause) {
    OwnSample sample = OwnSample.cubes(system);
    Map<String, Integer> good = Map.of("Würfel", 2, "range table", 8);
    Map<String, Integer> bad = new HashMap<>(good);
    bad.put(chip, rows);

    assertThatThrownBy(() -> setUp(sample.machine(), List.of(good, bad), sample.preprocessed()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x^3 - next(y)", "x^8"})
  void openVmHasAHundredBitsAtEveryHeight(String constraint) throws IOException {
    OwnMachine machine = OwnSample.single(constraint);
    int most = new OwnBatch(machine).maxRows(machine.chips().get(0));
    for (int rows = 1 << 10; rows <= most; rows *= 2) {
      KeyedMachine keyedMachine =
          keyedMachine(setUp(machine, List.of(Map.of("main", rows)), Map.of()));

      assertThat(keyedMachine.security().bits()).as("%d rows", rows).isEqualTo(100);
      assertThat(((OpenVmKeyedMachine) keyedMachine).parameters().logStackingHeight())
          .isEqualTo(Math.max(11, Bits.logCeiling(rows)));
    }
  }

  @Test
  void thePresetsAreThoseOfOpenVmsExample() {
    var exported =
        (OpenVmKeyedMachine) Batch.open(new LocalFolder(Segments.EXAMPLE)).keyedMachine();

    assertThat(Presets.nearest(exported.parameters().logStackingHeight(), 3))
        .isEqualTo(exported.parameters());
    assertThat(Presets.LOOKUP_BOUNDS).isEqualTo(exported.lookupBounds());
  }

  @ParameterizedTest
  @ValueSource(strings = {"sp1", "openvm"})
  void theKeyBindsTheConstraintsAndThePreprocessedCells(String system) {
    OwnSample sample = OwnSample.cubes(system);
    OwnMachine other = OwnJson.parse(OwnJson.print(sample.machine()).replace("flag - 1", "flag"));
    List<Map<String, Integer>> shards = List.of(Map.of("Würfel", 2, "range table", 8));

    assertThat(
            List.of(
                setUp(sample.machine(), shards, sample.preprocessed()),
                setUp(other, shards, sample.preprocessed()),
                setUp(sample.machine(), shards, Map.of("range table", List.of(new int[8])))))
        .map(shared -> shared.digests().key())
        .doesNotHaveDuplicates();
  }

  private static OwnBatch.Shared setUp(
      OwnMachine machine, List<Map<String, Integer>> shards, Map<String, List<int[]>> columns) {
    try (Backend backend = new CpuBackend(1)) {
      return new OwnBatch(machine).setUp(shards, columns, backend);
    }
  }

  private static KeyedMachine keyedMachine(OwnBatch.Shared shared) throws IOException {
    byte[] machine = Objects.requireNonNull(shared.files().get(FileNames.MACHINE));
    return OpenVm.SYSTEM
        .readMachine(new ByteArrayInputStream(machine), shared.digests().machine())
        .withKey(Objects.requireNonNull(shared.files().get(FileNames.KEY)));
  }
}
