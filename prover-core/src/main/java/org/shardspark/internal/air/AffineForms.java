package org.shardspark.internal.air;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;

/** Reads nodes of a chip's DAG as affine functions of its row. */
public final class AffineForms {
  private static final int[] NONE = {};

  private AffineForms() {}

  /** The form of each node that a lookup of the chip uses, by node. */
  public static Map<Integer, Affine> ofLookups(Chip chip) {
    List<Node> nodes = chip.air().nodes();
    BitSet used = chip.air().withOperands(chip.air().lookupNodes());
    Map<Integer, Affine> forms = new HashMap<>();
    used.stream().forEach(i -> forms.put(i, form(chip, nodes.get(i), forms)));
    return forms;
  }

  private static Affine form(Chip chip, Node node, Map<Integer, Affine> earlier) {
    Field field = chip.air().field();
    IntFunction<Affine> operand = index -> Objects.requireNonNull(earlier.get(index));
    return switch (node.op()) {
      case CONST -> new Affine(node.a(), NONE, NONE);
      case MAIN -> column(node.a());
      case PREPROCESSED -> column(chip.mainWidth() + node.a());
      case ADD -> sum(field, operand.apply(node.a()), operand.apply(node.b()));
      case SUB ->
          sum(
              field,
              operand.apply(node.a()),
              operand.apply(node.b()).times(field, field.negate(1)));
      case NEG -> operand.apply(node.a()).times(field, field.negate(1));
      case MUL -> product(chip, operand.apply(node.a()), operand.apply(node.b()));
      default -> throw notAffine(chip);
    };
  }

  private static Affine column(int column) {
    return new Affine(0, new int[] {column}, new int[] {1});
  }

  private static Affine product(Chip chip, Affine a, Affine b) {
    if (a.columns().length == 0) {
      return b.times(chip.air().field(), a.constant());
    }
    if (b.columns().length == 0) {
      return a.times(chip.air().field(), b.constant());
    }
    throw notAffine(chip);
  }

  private static Affine sum(Field field, Affine a, Affine b) {
    int[] columns = new int[a.columns().length + b.columns().length];
    int[] weights = new int[columns.length];
    int count = 0;
    for (int i = 0, j = 0; i < a.columns().length || j < b.columns().length; count++) {
      int left = i < a.columns().length ? a.columns()[i] : Integer.MAX_VALUE;
      int right = j < b.columns().length ? b.columns()[j] : Integer.MAX_VALUE;
      columns[count] = Math.min(left, right);
      weights[count] =
          field.add(left <= right ? a.weights()[i++] : 0, right <= left ? b.weights()[j++] : 0);
    }
    return new Affine(
        field.add(a.constant(), b.constant()),
        Arrays.copyOf(columns, count),
        Arrays.copyOf(weights, count));
  }

  private static BadInputException notAffine(Chip chip) {
    return new BadInputException("A lookup of chip " + chip + " is not affine in the row.");
  }
}
