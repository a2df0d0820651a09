package org.shardspark.internal.cuda;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** The kernels' form of a field element x, which is x·2^32. */
public final class Montgomery {
  private static final int KOALA_BEAR_INVERSE = KOALA_BEAR.inverse(from(KOALA_BEAR, 1));
  private static final int BABY_BEAR_INVERSE = BABY_BEAR.inverse(from(BABY_BEAR, 1));

  private Montgomery() {}

  public static int from(Field field, int canonical) {
    return field.reduce((long) canonical << Integer.SIZE);
  }

  /** One of an array of elements, as the card stores them. */
  public static Ext toExt(Field field, int[] words, int index) {
    int at = index * Ext.DEGREE;
    return new Ext(
        field,
        toCanonical(field, words[at]),
        toCanonical(field, words[at + 1]),
        toCanonical(field, words[at + 2]),
        toCanonical(field, words[at + 3]));
  }

  public static int toCanonical(Field field, int stored) {
    return field.multiply(stored, field == KOALA_BEAR ? KOALA_BEAR_INVERSE : BABY_BEAR_INVERSE);
  }
}
