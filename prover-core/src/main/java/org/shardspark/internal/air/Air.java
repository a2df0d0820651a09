package org.shardspark.internal.air;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/**
 * A DAG, the nodes of it that must be zero on every row, and the lookups that each row makes. A
 * list of names is empty or has one for each item, and an item without a name has the empty one.
 */
public record Air(
    Field field,
    List<Node> nodes,
    List<Integer> constraints,
    List<Lookup> lookups,
    List<String> constraintNames,
    List<String> publicValueNames) {
  /** With no names. */
  public Air(Field field, List<Node> nodes, List<Integer> constraints, List<Lookup> lookups) {
    this(field, nodes, constraints, lookups, List.of(), List.of());
  }

  /** The value of every node on one row. For AIRs that read neither the next row nor selectors. */
  public int[] evaluate(
      IntUnaryOperator preprocessed, IntUnaryOperator main, List<Integer> publicValues) {
    int[] values = new int[nodes.size()];
    for (int i = 0; i < values.length; i++) {
      Node node = nodes.get(i);
      values[i] =
          switch (node.op()) {
            case CONST -> node.a();
            case PUBLIC -> publicValues.get(node.a());
            case MAIN -> main.applyAsInt(node.a());
            case PREPROCESSED -> preprocessed.applyAsInt(node.a());
            case ADD -> field.add(values[node.a()], values[node.b()]);
            case SUB -> field.subtract(values[node.a()], values[node.b()]);
            case MUL -> field.multiply(values[node.a()], values[node.b()]);
            case NEG -> field.negate(values[node.a()]);
            case MAIN_NEXT, PREPROCESSED_NEXT, FIRST_ROW, LAST_ROW, TRANSITION ->
                throw new IllegalArgumentException(node.op() + " has no value on a row alone");
          };
    }
    return values;
  }

  /** The value of every node at a point, given that of each leaf that is no constant. */
  public Ext[] evaluate(Function<Node, Ext> leaf) {
    Ext[] values = new Ext[nodes.size()];
    for (int i = 0; i < values.length; i++) {
      Node node = nodes.get(i);
      values[i] =
          switch (node.op()) {
            case CONST -> field.ext(node.a());
            case ADD -> values[node.a()].plus(values[node.b()]);
            case SUB -> values[node.a()].minus(values[node.b()]);
            case MUL -> values[node.a()].times(values[node.b()]);
            case NEG -> values[node.a()].negate();
            default -> leaf.apply(node);
          };
    }
    return values;
  }

  public int[] evaluateOnZeroRow(List<Integer> publicValues) {
    return evaluate(column -> 0, column -> 0, publicValues);
  }

  /** The multiplicity and the values of every lookup. */
  public IntStream lookupNodes() {
    return lookups.stream()
        .flatMap(
            lookup -> Stream.concat(Stream.of(lookup.multiplicity()), lookup.values().stream()))
        .mapToInt(Integer::intValue);
  }

  /** The given nodes and all that they depend on. */
  public BitSet withOperands(IntStream roots) {
    BitSet used = new BitSet();
    roots.forEach(used::set);
    for (int i = used.length() - 1; i >= 0; i = used.previousSetBit(i - 1)) {
      Node node = nodes.get(i);
      if (node.op().operands() > 0) {
        used.set(node.a());
      }
      if (node.op().operands() > 1) {
        used.set(node.b());
      }
    }
    return used;
  }

  /** Those of the first {@code count} public values. */
  public List<String> namesOfPublicValues(int count) {
    return publicValueNames.isEmpty()
        ? Collections.nCopies(count, "")
        : publicValueNames.subList(0, count);
  }

  public int longestTuple() {
    return lookups.stream().mapToInt(lookup -> lookup.values().size()).max().orElse(0);
  }
}
