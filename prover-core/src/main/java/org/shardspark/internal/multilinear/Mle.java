package org.shardspark.internal.multilinear;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** A small multilinear polynomial on the host: its values on the cube, zero past the last. */
public record Mle(Field field, List<Ext> values) {
  public Ext get(int index) {
    return index < values.size() ? values.get(index) : field.zero();
  }

  /** Fixes the last variable, which pairs entries 2j and 2j + 1. */
  public Mle bindLast(Ext value) {
    Ext[] folded = new Ext[(values.size() + 1) / 2];
    for (int j = 0; j < folded.length; j++) {
      folded[j] = value.interpolate(get(2 * j), get(2 * j + 1));
    }
    return new Mle(field, Arrays.asList(folded));
  }

  public Ext evaluate(Point point) {
    if (Bits.logCeiling(values.size()) > point.dimension()) {
      throw new IllegalArgumentException("The point has too few coordinates");
    }
    Mle rest = this;
    for (int bit = 0; bit < point.dimension(); bit++) {
      rest = rest.bindLast(point.forBit(bit));
    }
    return rest.get(0);
  }
}
