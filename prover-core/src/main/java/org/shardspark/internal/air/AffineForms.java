package org.shardspark.internal.air;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.field.Field;

/** Reads nodes of a chip's DAG as affine functions of its row. */
public final class AffineForms {
  private AffineForms() {}

  /** By node, the form of each that a lookup of the chip uses and that is affine in its row. */
  public static Map<Integer, Affine> ofLookups(Chip chip) {
    List<Node> nodes = chip.air().nodes();
    Map<Integer, Affine> forms = new HashMap<>();
    chip.air().withOperands(chip.air().lookupNodes()).stream()
        .forEach(
            i ->
                Optional.ofNullable(form(chip, nodes.get(i), forms))
                    .ifPresent(form -> forms.put(i, form)));
    return forms;
  }

  private static @Nullable Affine form(Chip chip, Node node, Map<Integer, Affine> earlier) {
    if (node.op().operands() == 0) {
      return switch (node.op()) {
        case CONST -> Affine.of(node.a());
        case MAIN, PREPROCESSED -> Affine.column(chip.columnOf(node));
        default -> null;
      };
    }
    Affine a = earlier.get(node.a());
    Affine b = node.op() == Op.NEG ? a : earlier.get(node.b());
    if (a == null || b == null) {
      return null;
    }
    Field field = chip.air().field();
    return switch (node.op()) {
      case ADD -> sum(field, a, b);
      case SUB -> sum(field, a, b.times(field, field.negate(1)));
      case NEG -> a.times(field, field.negate(1));
      default -> product(field, a, b);
    };
  }

  private static @Nullable Affine product(Field field, Affine a, Affine b) {
    if (a.isConstant()) {
      return b.times(field, a.constant());
    }
    return b.isConstant() ? a.times(field, b.constant()) : null;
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
}
