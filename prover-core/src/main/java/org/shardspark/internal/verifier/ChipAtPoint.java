package org.shardspark.internal.verifier;

import java.util.List;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.proof.ChipValues;

/** A chip's multilinear extensions at a point of the rows. */
final class ChipAtPoint {
  private ChipAtPoint() {}

  /** The value of every node of {@code air}, given those of the columns. */
  static Ext[] nodes(Air air, ChipValues columns, List<Integer> publicValues) {
    Ext[] values = new Ext[air.nodes().size()];
    for (int i = 0; i < values.length; i++) {
      Node node = air.nodes().get(i);
      values[i] =
          switch (node.op()) {
            case CONST -> Ext.of(node.a());
            case PUBLIC -> Ext.of(publicValues.get(node.a()));
            case MAIN -> columns.main().get(node.a());
            case PREPROCESSED -> columns.preprocessed().get(node.a());
            case ADD -> values[node.a()].plus(values[node.b()]);
            case SUB -> values[node.a()].minus(values[node.b()]);
            case MUL -> values[node.a()].times(values[node.b()]);
            case NEG -> values[node.a()].negate();
            case MAIN_NEXT, PREPROCESSED_NEXT, FIRST_ROW, LAST_ROW, TRANSITION ->
                throw new IllegalArgumentException(node.op() + " has no value on a row alone");
          };
    }
    return values;
  }

  /** [row ≥ height]. A full table's height has one more bit than the point. */
  static Ext padding(int height, Point row) {
    Ext atLeast = Ext.ONE;
    for (int bit = 0; bit <= row.dimension(); bit++) {
      atLeast =
          (height >> bit & 1) == 0
              ? row.forBit(bit).interpolate(atLeast, Ext.ONE)
              : row.forBit(bit).times(atLeast);
    }
    return atLeast;
  }
}
