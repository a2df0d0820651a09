package org.shardspark.internal.multilinear;

import org.shardspark.internal.field.Ext;

/** The multilinear extension of equality: eq(x, y) = Π (x_i·y_i + (1 − x_i)(1 − y_i)). */
public final class Eq {
  private Eq() {}

  public static Ext of(Ext x, Ext y) {
    return x.interpolate(y.complement(), y);
  }

  public static Ext of(Point x, Point y) {
    if (x.dimension() != y.dimension()) {
      throw new IllegalArgumentException("Points of different dimensions");
    }
    Ext product = x.field().one();
    for (int i = 0; i < x.dimension(); i++) {
      product = product.times(of(x.get(i), y.get(i)));
    }
    return product;
  }

  /** eq(point, the bits of index). */
  public static Ext at(Point point, long index) {
    Ext product = point.field().one();
    for (int bit = 0; bit < point.dimension(); bit++) {
      Ext coordinate = point.forBit(bit);
      product = product.times((index >> bit & 1) != 0 ? coordinate : coordinate.complement());
    }
    return product;
  }

  /** eq(point, i) for every i below 2^dimension. */
  public static Ext[] table(Point point) {
    Ext[] table = new Ext[1 << point.dimension()];
    table[0] = point.field().one();
    for (int k = 0; k < point.dimension(); k++) {
      for (int i = (1 << k) - 1; i >= 0; i--) {
        Ext high = table[i].times(point.get(k));
        table[2 * i] = table[i].minus(high);
        table[2 * i + 1] = high;
      }
    }
    return table;
  }
}
