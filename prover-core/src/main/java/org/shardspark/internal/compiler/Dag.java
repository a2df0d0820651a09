package org.shardspark.internal.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;

/** A DAG in which equal subexpressions are one node and arithmetic on constants is done. */
final class Dag {
  private final Field field;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Integer> depths = new ArrayList<>();
  private final Map<Node, Integer> indices = new HashMap<>();

  Dag(Field field) {
    this.field = field;
  }

  /**
   * Adds the chip's nodes and returns where each went. All columns become {@link Op#MAIN} leaves.
   */
  int[] addAll(Chip chip) {
    List<Node> source = chip.air().nodes();
    int[] moved = new int[source.size()];
    for (int i = 0; i < moved.length; i++) {
      Node node = source.get(i);
      moved[i] =
          switch (node.op()) {
            case CONST, PUBLIC, MAIN -> intern(node);
            case PREPROCESSED -> column(chip.mainWidth() + node.a());
            case ADD -> add(moved[node.a()], moved[node.b()]);
            case SUB -> subtract(moved[node.a()], moved[node.b()]);
            case MUL -> multiply(moved[node.a()], moved[node.b()]);
            case NEG -> subtract(constant(0), moved[node.a()]);
            case MAIN_NEXT, PREPROCESSED_NEXT, FIRST_ROW, LAST_ROW, TRANSITION ->
                throw new BadInputException(
                    "Chip " + chip + " reads " + node.op() + ", which SP1's proofs lack.");
          };
    }
    return moved;
  }

  int column(int column) {
    return intern(new Node(Op.MAIN, column, 0));
  }

  Node node(int index) {
    return nodes.get(index);
  }

  /** The longest path from the node to a leaf. */
  int depth(int index) {
    return depths.get(index);
  }

  boolean is(int index, int constant) {
    return isConstant(index) && node(index).a() == constant;
  }

  private boolean isConstant(int index) {
    return node(index).op() == Op.CONST;
  }

  private int constant(int value) {
    return intern(new Node(Op.CONST, value, 0));
  }

  private int add(int a, int b) {
    if (is(a, 0) || is(b, 0)) {
      return is(a, 0) ? b : a;
    }
    return operation(Op.ADD, Math.min(a, b), Math.max(a, b), field::add);
  }

  private int subtract(int a, int b) {
    if (is(b, 0)) {
      return a;
    }
    return is(a, 0) && !isConstant(b)
        ? intern(new Node(Op.NEG, b, 0))
        : operation(Op.SUB, a, b, field::subtract);
  }

  private int multiply(int a, int b) {
    if (is(a, 0) || is(b, 1)) {
      return a;
    }
    if (is(b, 0) || is(a, 1)) {
      return b;
    }
    return operation(Op.MUL, Math.min(a, b), Math.max(a, b), field::multiply);
  }

  private int operation(Op op, int a, int b, IntBinaryOperator onConstants) {
    return isConstant(a) && isConstant(b)
        ? constant(onConstants.applyAsInt(node(a).a(), node(b).a()))
        : intern(new Node(op, a, b));
  }

  private int intern(Node node) {
    return indices.computeIfAbsent(
        node,
        fresh -> {
          int operands = fresh.op().operands();
          nodes.add(fresh);
          depths.add(
              operands == 0
                  ? 0
                  : 1 + Math.max(depth(fresh.a()), operands == 2 ? depth(fresh.b()) : 0));
          return nodes.size() - 1;
        });
  }
}
