package org.shardspark.internal.check;

import java.util.List;
import java.util.StringJoiner;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.AirJson;

/** Writes nodes of a chip's DAG as people read them. As a tree, a DAG can be of any size. */
record Expressions(Member member) {
  private static final int MAX_LENGTH = 400;
  private static final String ELIDED = "...";

  /** How tightly operations bind. */
  private static final int SUM = 0;

  private static final int PRODUCT = 1;
  private static final int NEGATION = 2;
  private static final int LEAF = 3;

  /** As many levels as fit in {@link #MAX_LENGTH}, and at least the top one. */
  String of(int node) {
    String text = write(node, 1, SUM);
    for (int levels = 2; ; levels++) {
      String deeper = write(node, levels, SUM);
      if (deeper.length() > MAX_LENGTH || deeper.equals(text)) {
        return text;
      }
      text = deeper;
    }
  }

  /** No value starts after {@link #MAX_LENGTH}. */
  String ofTuple(List<Integer> nodes) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (int node : nodes) {
      if (text.length() > MAX_LENGTH) {
        return text.add(ELIDED).toString();
      }
      text.add(of(node));
    }
    return text.toString();
  }

  String ofLeaf(Node leaf) {
    Chip.ColumnNames columns = member.chip().columnNames();
    return switch (leaf.op()) {
      case CONST -> constant(leaf.a());
      case PUBLIC -> name(member.publicValueNames(), leaf.a(), "public");
      case MAIN -> name(columns.main(), leaf.a(), "main");
      case PREPROCESSED -> name(columns.preprocessed(), leaf.a(), "preprocessed");
      case MAIN_NEXT -> "next(" + ofLeaf(new Node(Op.MAIN, leaf.a(), 0)) + ")";
      case PREPROCESSED_NEXT -> "next(" + ofLeaf(new Node(Op.PREPROCESSED, leaf.a(), 0)) + ")";
      default -> AirJson.name(leaf.op());
    };
  }

  /** In parentheses, unless it binds at least as tightly as {@code needed}. */
  private String write(int index, int levels, int needed) {
    Node node = member.chip().air().nodes().get(index);
    if (node.op().operands() == 0) {
      return ofLeaf(node);
    }
    if (levels == 0) {
      return ELIDED;
    }
    int below = levels - 1;
    int binds = node.op() == Op.NEG ? NEGATION : node.op() == Op.MUL ? PRODUCT : SUM;
    String text =
        switch (node.op()) {
          case ADD -> write(node.a(), below, SUM) + " + " + write(node.b(), below, SUM);
          case SUB -> write(node.a(), below, SUM) + " - " + write(node.b(), below, PRODUCT);
          case MUL -> write(node.a(), below, PRODUCT) + " * " + write(node.b(), below, PRODUCT);
          default -> "-" + write(node.a(), below, LEAF);
        };
    return binds < needed ? "(" + text + ")" : text;
  }

  /** Chips take a limb's carry by multiplying with the inverse of a power of two. */
  private String constant(int value) {
    Field field = member.chip().air().field();
    int inverse = value > field.p() / 2 ? field.inverse(value) : 0;
    return Integer.bitCount(inverse) == 1 && inverse <= 1 << Short.SIZE
        ? "2^-" + Integer.numberOfTrailingZeros(inverse)
        : Integer.toString(field.signed(value));
  }

  private static String name(List<String> names, int index, String kind) {
    return names.isEmpty() || names.get(index).isEmpty()
        ? kind + "[" + index + "]"
        : names.get(index);
  }
}
