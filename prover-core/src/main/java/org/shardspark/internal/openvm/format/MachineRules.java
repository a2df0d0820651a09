package org.shardspark.internal.openvm.format;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.format.AirRules;
import org.shardspark.internal.format.Limits;
import org.shardspark.internal.format.LinksJson;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.LookupBounds;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.SystemChip;

/** The machines that the prover and the verifier support. */
final class MachineRules {
  static final int MAX_LOG_FOLDING = 5;

  private static final int MAX_LOG_SKIP = 5;
  private static final int BUSES = 1 << 16;

  private MachineRules() {}

  static void check(Machine machine, LookupBounds bounds) {
    checkParameters(machine.parameters());
    requireRange("maxLookups", bounds.maxLookups(), 1, BABY_BEAR.p());
    requireRange("logMaxTuple", bounds.logMaxTuple(), 0, Bits.logCeiling(Limits.MAX_TUPLE + 1));
    List<Component> components = machine.components();
    Limits.checkChips(components.stream().map(Component::chip).toList(), 0);
    Set<String> names = new HashSet<>();
    for (Component component : components) {
      require(names.add(component.chip().name()), "chip " + component.chip() + " is repeated");
      checkSizes(component);
      checkAir(component, machine.parameters().maxDegree(), (1 << bounds.logMaxTuple()) - 1);
    }
    requireRange(
        "the number of public values",
        components.stream().mapToInt(Component::publicValues).sum(),
        0,
        Limits.MAX_PUBLIC_VALUES);
    for (Machine.HeightLimit limit : machine.heightLimits()) {
      require(
          limit.coefficients().size() == components.size(),
          "a height limit does not have one coefficient for each chip");
    }
    if (machine.chain() == Machine.Chain.OPENVM_SEGMENTS) {
      checkSystemChips(components);
    }
    machine.links().ifPresent(links -> checkLinks(links, machine));
  }

  /** An absent chip would move the public values of those after it. */
  private static void checkLinks(Links links, Machine machine) {
    List<Component> components = machine.components();
    require(machine.chain() == Machine.Chain.NONE, "it has both a chain and links");
    require(
        components.stream().allMatch(chip -> chip.required() || chip.publicValues() == 0),
        "it has links, and a chip with public values that is not required");
    LinksJson.check(links, BABY_BEAR, components.stream().mapToInt(Component::publicValues).sum());
  }

  private static void checkParameters(Parameters parameters) {
    int logSkip = requireRange("logSkip", parameters.logSkip(), 2, MAX_LOG_SKIP);
    int logDomain = BABY_BEAR.maxLogDomain();
    int logBlowup = requireRange("logBlowup", parameters.logBlowup(), 1, logDomain - logSkip);
    requireRange(
        "logStackingHeight", parameters.logStackingHeight(), logSkip, logDomain - logBlowup);
    requireRange("maxStackedWidth", parameters.maxStackedWidth(), 1, Integer.MAX_VALUE);
    requireRange("maxDegree", parameters.maxDegree(), 2, Parameters.MAX_DEGREE);
    checkWhir(parameters);
    Parameters.GrindingBits grinding = parameters.grinding();
    requireRange("lookupGrindingBits", grinding.lookup(), 0, Limits.MAX_GRINDING_BITS);
    requireRange("batchGrindingBits", grinding.batch(), 0, Limits.MAX_GRINDING_BITS);
    requireRange("foldGrindingBits", grinding.fold(), 0, Limits.MAX_GRINDING_BITS);
    requireRange("queryGrindingBits", grinding.query(), 0, Limits.MAX_GRINDING_BITS);
  }

  /**
   * With r·k ≤ m for r rounds of k folds, the last codeword has 2^(m + b − r + 1) > 2^k rows, so
   * every codeword fills a leaf.
   */
  private static void checkWhir(Parameters parameters) {
    int logHeight = parameters.logStackingHeight();
    int logFolding =
        requireRange(
            "logFolding", parameters.logFolding(), 1, Math.min(MAX_LOG_FOLDING, logHeight));
    int rounds =
        requireRange(
            "the number of rounds in queries", parameters.whirRounds(), 1, logHeight / logFolding);
    require(
        parameters.listSizes().size() == rounds,
        "listSizes does not have one entry for each of the " + rounds + " rounds in queries");
    for (int round = 0; round < rounds; round++) {
      requireRange(
          "queries of round " + round, parameters.queries().get(round), 1, Limits.MAX_QUERIES);
    }
  }

  private static void checkSizes(Component component) {
    Chip chip = component.chip();
    requireRange(
        "publicValues of chip " + chip, component.publicValues(), 0, Limits.MAX_PUBLIC_VALUES);
    long cached = component.cachedWidths().stream().mapToLong(width -> width).sum();
    require(!component.cachedWidths().contains(0), "chip " + chip + " has an empty cached part");
    require(
        cached <= chip.preprocessedWidth(),
        "chip %s has %d cached columns, and preprocessedWidth, which counts them, is %d"
            .formatted(chip, cached, chip.preprocessedWidth()));
  }

  private static void checkAir(Component component, int maxDegree, int longestTuple) {
    Air air = component.chip().air();
    AirRules rules = AirRules.check(component.chip(), component.publicValues(), maxDegree);
    for (int i = 0; i < air.nodes().size(); i++) {
      Op op = air.nodes().get(i).op();
      boolean next = op == Op.MAIN_NEXT || op == Op.PREPROCESSED_NEXT;
      rules.require(
          component.readsNext() || !next, "node", i, "reads the next row, and readsNext is false");
    }
    for (int i = 0; i < air.lookups().size(); i++) {
      Lookup lookup = air.lookups().get(i);
      rules.require(lookup.bus() < BUSES, "lookup", i, "has a bus above " + (BUSES - 1));
      rules.require(
          lookup.send(),
          "lookup",
          i,
          "is a receive, which OpenVM writes as a send with a negative multiplicity");
      for (int node : rules.lookupNodes(i, longestTuple)) {
        if (rules.degree(node) > maxDegree) {
          throw rules.broken("lookup", i, "has a degree above " + maxDegree);
        }
      }
    }
  }

  private static void checkSystemChips(List<Component> components) {
    SystemChip[] system = SystemChip.values();
    require(
        components.size() >= system.length,
        "a chain of segments needs at least " + system.length + " chips");
    for (Component component : components) {
      boolean isSystem = component.id() < system.length;
      int publicValues = isSystem ? system[component.id()].publicValues() : 0;
      String chip = "in a chain of segments, chip " + component.chip();
      require(component.required() || !isSystem, chip + " must be required");
      require(
          component.publicValues() == publicValues,
          chip + " must have " + publicValues + " public values");
    }
    Component program = components.get(SystemChip.PROGRAM.id());
    require(
        !program.cachedWidths().isEmpty(),
        "in a chain of segments, chip "
            + program.chip()
            + " must hold the program in a cached part");
  }
}
