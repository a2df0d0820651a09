package org.shardspark.internal.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Machine;
import org.shardspark.internal.air.Parameters;
import org.shardspark.internal.air.PublicValueRules;
import org.shardspark.internal.chain.PublicField;

/** The machines that the prover and the verifier support. */
final class MachineRules {
  static final int MAX_TUPLE = 1023;

  private static final int MAX_CHIPS = 1 << 10;
  private static final int MAX_NAME_BYTES = 255;
  private static final int MAX_COLUMNS = 1 << 18;
  private static final int MAX_LOOKUPS = 1 << 17;
  private static final int MAX_PUBLIC_VALUES = 1 << 12;
  private static final int MAX_QUERIES = 1 << 10;
  private static final int MAX_GRINDING_BITS = 24;

  /** SP1's verifier refuses a height of 30 bits or more. */
  private static final int MAX_LOG_ROWS = 28;

  /** Up to 2^(logStackingHeight − maxLogRows) filler columns pad each commitment. */
  private static final int MAX_LOG_FILLERS = 16;

  private MachineRules() {}

  static void check(Machine machine) {
    checkParameters(machine.parameters());
    checkPublicValues(machine.publicValues(), machine.chain());
    checkChips(machine.chips());
    machine.chips().forEach(chip -> AirRules.check(chip, machine.publicValues().count()));
    checkClusters(machine);
  }

  private static void checkParameters(Parameters parameters) {
    int logRows = requireRange("maxLogRows", parameters.maxLogRows(), 2, MAX_LOG_ROWS);
    int logBlowup =
        requireRange("logBlowup", parameters.logBlowup(), 1, KOALA_BEAR.maxLogDomain() - 1);
    requireRange(
        "logStackingHeight",
        parameters.logStackingHeight(),
        1,
        Math.min(KOALA_BEAR.maxLogDomain() - logBlowup, logRows + MAX_LOG_FILLERS));
    requireRange("queries", parameters.queries(), 1, MAX_QUERIES);
    requireRange("lookupGrindingBits", parameters.lookupGrindingBits(), 0, MAX_GRINDING_BITS);
    requireRange("batchGrindingBits", parameters.batchGrindingBits(), 0, MAX_GRINDING_BITS);
    requireRange("queryGrindingBits", parameters.queryGrindingBits(), 0, MAX_GRINDING_BITS);
  }

  private static void checkPublicValues(PublicValueRules rules, Machine.Chain chain) {
    int least = chain == Machine.Chain.SP1_RISCV ? PublicField.COUNT : 0;
    requireRange("the number of public values", rules.count(), least, MAX_PUBLIC_VALUES);
    requireRange("the number of public values used", rules.used(), least, rules.count());
    requireRange("longestTuple", rules.longestTuple(), 0, MAX_TUPLE);
    AirRules.check(rules);
  }

  private static void checkChips(List<Chip> chips) {
    requireRange("the number of chips", chips.size(), 1, MAX_CHIPS);
    byte[] previous = {};
    for (Chip chip : chips) {
      byte[] name = chip.name().getBytes(StandardCharsets.UTF_8);
      requireRange("the length of a chip's name", name.length, 1, MAX_NAME_BYTES);
      require(
          Arrays.compareUnsigned(previous, name) < 0,
          "chip " + chip + " is repeated or is not sorted by name");
      requireRange("mainWidth of chip " + chip, chip.mainWidth(), 1, MAX_COLUMNS);
      requireRange("preprocessedWidth of chip " + chip, chip.preprocessedWidth(), 0, MAX_COLUMNS);
      previous = name;
    }
    int columns = chips.stream().mapToInt(Chip::width).sum();
    requireRange("the number of columns", columns, 1, MAX_COLUMNS);
    int lookups = chips.stream().mapToInt(chip -> chip.air().lookups().size()).sum();
    requireRange("the number of lookups", lookups, 1, MAX_LOOKUPS);
    require(
        chips.stream().anyMatch(chip -> chip.preprocessedWidth() > 0),
        "no chip has preprocessed columns for the key to commit to");
  }

  private static void checkClusters(Machine machine) {
    require(!machine.clusters().isEmpty(), "it has no cluster");
    Set<String> chips = machine.chips().stream().map(Chip::name).collect(Collectors.toSet());
    for (Set<String> cluster : machine.clusters()) {
      for (String name : cluster) {
        require(chips.contains(name), "a cluster has the unknown chip " + name);
      }
    }
  }
}
