package org.shardspark.internal.cuda;

import org.shardspark.internal.field.KoalaBear;

/** The kernels' form of a field element x, which is x·2^32. */
public final class Montgomery {
  /** 2^32 in the field. */
  public static final int R = KoalaBear.reduce(1L << Integer.SIZE);

  private static final int R_INVERSE = KoalaBear.inverse(R);

  private Montgomery() {}

  public static int from(int canonical) {
    return KoalaBear.multiply(canonical, R);
  }

  public static int toCanonical(int stored) {
    return KoalaBear.multiply(stored, R_INVERSE);
  }
}
