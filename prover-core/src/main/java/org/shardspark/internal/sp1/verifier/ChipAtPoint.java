package org.shardspark.internal.sp1.verifier;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.proof.ChipValues;

/** A chip's multilinear extensions at a point of the rows. */
final class ChipAtPoint {
  private ChipAtPoint() {}

  /** The value of every node of {@code air}, given those of the columns. */
  static Ext[] nodes(Air air, ChipValues columns, List<Integer> publicValues) {
    return air.evaluate(
        leaf ->
            switch (leaf.op()) {
              case PUBLIC -> KOALA_BEAR.ext(publicValues.get(leaf.a()));
              case MAIN -> columns.main().get(leaf.a());
              case PREPROCESSED -> columns.preprocessed().get(leaf.a());
              default ->
                  throw new IllegalArgumentException(leaf.op() + " has no value on a row alone");
            });
  }

  /** [row ≥ height]. A full table's height has one more bit than the point. */
  static Ext padding(int height, Point row) {
    Ext atLeast = KOALA_BEAR.one();
    for (int bit = 0; bit <= row.dimension(); bit++) {
      atLeast =
          (height >> bit & 1) == 0
              ? row.forBit(bit).interpolate(atLeast, KOALA_BEAR.one())
              : row.forBit(bit).times(atLeast);
    }
    return atLeast;
  }
}
