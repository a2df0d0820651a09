package org.shardspark.internal.air;

import java.util.Arrays;
import org.shardspark.internal.field.Field;

/**
 * constant + Σ weights[i]·row[columns[i]], with columns ascending and numbered as in {@link Chip}.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Affine(int constant, int[] columns, int[] weights) {
  public static Affine of(int constant) {
    return new Affine(constant, new int[0], new int[0]);
  }

  public static Affine column(int column) {
    return new Affine(0, new int[] {column}, new int[] {1});
  }

  public boolean isConstant() {
    return columns.length == 0;
  }

  public Affine times(Field field, int factor) {
    int[] scaled = new int[weights.length];
    Arrays.setAll(scaled, i -> field.multiply(weights[i], factor));
    return new Affine(field.multiply(constant, factor), columns, scaled);
  }
}
