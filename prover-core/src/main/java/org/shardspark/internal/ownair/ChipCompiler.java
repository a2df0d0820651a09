package org.shardspark.internal.ownair;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.MalformedException;

/** Turns the expressions of a user's chip into a DAG over one field. */
public final class ChipCompiler {
  /** In all chips together. A batch's machine file then stays within the limits on JSON. */
  private static final int MAX_NODES = 1 << 18;

  private final OwnChip chip;
  private final int nodesLeft;
  private final NodePool pool = new NodePool();
  private final ExpressionParser parser;

  private ChipCompiler(OwnChip chip, Field field, int nodesLeft) {
    this.chip = chip;
    this.nodesLeft = nodesLeft;
    this.parser = new ExpressionParser(field, pool);
  }

  /** In the machine's order. Buses are numbered as in {@link OwnMachine#buses}. */
  public static List<CompiledChip> compile(OwnMachine machine, Field field) {
    Map<String, Integer> buses = new HashMap<>();
    machine.buses().forEach(bus -> buses.put(bus, buses.size()));
    List<Air> airs = new ArrayList<>();
    int nodesLeft = MAX_NODES;
    for (OwnChip chip : machine.chips()) {
      ChipCompiler compiler = new ChipCompiler(chip, field, nodesLeft);
      compiler.declare(machine.shardValues());
      airs.add(compiler.air(field, buses));
      nodesLeft -= compiler.pool.size();
    }
    boolean unread =
        !machine.shardValues().isEmpty() && airs.stream().noneMatch(ChipCompiler::readsPublic);
    List<CompiledChip> chips = new ArrayList<>();
    for (int i = 0; i < airs.size(); i++) {
      OwnChip chip = machine.chips().get(i);
      boolean holds = readsPublic(airs.get(i)) || (unread && i == 0);
      boolean required = holds || airs.size() == 1 || !chip.preprocessedColumns().isEmpty();
      chips.add(
          new CompiledChip(chip, airs.get(i), holds ? machine.shardValues() : List.of(), required));
    }
    return chips;
  }

  private static boolean readsPublic(Air air) {
    return air.nodes().stream().anyMatch(node -> node.op() == Op.PUBLIC);
  }

  private void declare(List<String> publicValues) {
    parser.declare(Op.PUBLIC, publicValues);
    parser.declare(Op.MAIN, chip.columns());
    parser.declare(Op.PREPROCESSED, chip.preprocessedColumns());
    for (OwnChip.Formula definition : chip.definitions()) {
      parser.define(definition.name(), parse("definition", definition.name(), definition.text()));
    }
  }

  /** Without the definitions that nothing uses. */
  private Air air(Field field, Map<String, Integer> buses) {
    List<Integer> constraints =
        chip.constraints().stream()
            .map(constraint -> parse("constraint", constraint.name(), constraint.text()))
            .toList();
    List<Lookup> lookups = chip.lookups().stream().map(each -> lookup(each, buses)).toList();
    return new NodePool().add(new Air(field, pool.nodes(), constraints, lookups));
  }

  private Lookup lookup(OwnChip.Message lookup, Map<String, Integer> buses) {
    return new Lookup(
        Objects.requireNonNull(buses.get(lookup.bus())),
        lookup.send(),
        parse("the multiplicity of lookup", lookup.name(), lookup.multiplicity()),
        lookup.values().stream()
            .map(text -> parse("a value of lookup", lookup.name(), text))
            .toList(),
        lookup.bus(),
        lookup.name().equals(lookup.bus()) ? "" : lookup.name());
  }

  private int parse(String kind, String name, String text) {
    try {
      int node = parser.parse(text);
      require(
          pool.size() <= nodesLeft,
          "takes the machine past " + MAX_NODES + " distinct subexpressions");
      return node;
    } catch (MalformedException e) {
      throw new MalformedException(chip.describe(kind, name) + " " + e.getMessage());
    }
  }
}
