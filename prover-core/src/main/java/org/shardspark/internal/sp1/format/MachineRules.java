package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.format.AirJson;
import org.shardspark.internal.format.AirRules;
import org.shardspark.internal.format.Limits;
import org.shardspark.internal.format.LinksJson;
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.PublicValueRules;

/** The machines that the prover and the verifier support. */
final class MachineRules {

  /** SP1's verifier refuses a height of 30 bits or more. */
  private static final int MAX_LOG_ROWS = 28;

  /** Up to 2^(logStackingHeight − maxLogRows) filler columns pad each commitment. */
  private static final int MAX_LOG_FILLERS = 16;

  private static final Set<Op> BEYOND_ONE_ROW =
      Set.of(Op.MAIN_NEXT, Op.PREPROCESSED_NEXT, Op.FIRST_ROW, Op.LAST_ROW, Op.TRANSITION);

  private MachineRules() {}

  static void check(Machine machine) {
    checkParameters(machine.parameters());
    checkPublicValues(machine.publicValues(), machine.chain());
    checkChips(machine.chips());
    for (Chip chip : machine.chips()) {
      AirRules rules =
          AirRules.check(chip, machine.publicValues().count(), Parameters.MAX_CONSTRAINT_DEGREE);
      checkAir(rules, chip.air(), Limits.MAX_TUPLE, true);
    }
    checkClusters(machine);
    if (machine.links().isPresent()) {
      require(machine.chain() == Machine.Chain.NONE, "it has both a chain and links");
      LinksJson.check(machine.links().get(), KOALA_BEAR, machine.publicValues().used());
    }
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
    requireRange("queries", parameters.queries(), 1, Limits.MAX_QUERIES);
    requireRange(
        "lookupGrindingBits", parameters.lookupGrindingBits(), 0, Limits.MAX_GRINDING_BITS);
    requireRange("batchGrindingBits", parameters.batchGrindingBits(), 0, Limits.MAX_GRINDING_BITS);
    requireRange("queryGrindingBits", parameters.queryGrindingBits(), 0, Limits.MAX_GRINDING_BITS);
  }

  private static void checkPublicValues(PublicValueRules rules, Machine.Chain chain) {
    int least = chain == Machine.Chain.SP1_RISCV ? PublicField.COUNT : 0;
    requireRange("the number of public values", rules.count(), least, Limits.MAX_PUBLIC_VALUES);
    requireRange("the number of public values used", rules.used(), least, rules.count());
    requireRange("longestTuple", rules.longestTuple(), 0, Limits.MAX_TUPLE);
    checkAir(
        AirRules.checkPublic(rules.air(), rules.count(), Parameters.MAX_CONSTRAINT_DEGREE),
        rules.air(),
        rules.longestTuple(),
        false);
  }

  private static void checkAir(AirRules rules, Air air, int longestTuple, boolean ofChip) {
    for (int i = 0; i < air.nodes().size(); i++) {
      Op op = air.nodes().get(i).op();
      if (BEYOND_ONE_ROW.contains(op)) {
        throw rules.broken("node", i, "is " + AirJson.name(op) + ", which SP1 does not have");
      }
    }
    for (int i = 0; i < air.lookups().size(); i++) {
      Lookup lookup = air.lookups().get(i);
      rules.require(lookup.bus() < KOALA_BEAR.p(), "lookup", i, "has a bus outside the field");
      boolean inOrder = i == 0 || !lookup.send() || air.lookups().get(i - 1).send();
      rules.require(inOrder, "lookup", i, "is a send after a receive");
      for (int node : rules.lookupNodes(i, longestTuple)) {
        rules.require(rules.degree(node) <= 1, "lookup", i, "is not affine in the row");
        rules.require(!(ofChip && rules.readsPublic(node)), "lookup", i, "reads a public value");
      }
    }
  }

  private static void checkChips(List<Chip> chips) {
    Limits.checkChips(chips, 1);
    byte[] previous = {};
    for (Chip chip : chips) {
      byte[] name = chip.name().getBytes(StandardCharsets.UTF_8);

      require(
          Arrays.compareUnsigned(previous, name) < 0,
          "chip " + chip + " is repeated or is not sorted by name");

      previous = name;
    }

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
