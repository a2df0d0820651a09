package org.shardspark.internal.sp1.chain;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** An element of KoalaBear[z] / (z⁷ − 3z − 5), by its coefficients from the lowest. */
record Septic(List<Integer> coefficients) {
  static final int DEGREE = 7;
  static final Septic ONE = of(1, 0, 0, 0, 0, 0, 0);

  /** z^(p·i) for each i, the images of the basis under x ↦ x^p. */
  private static final List<Septic> FROBENIUS =
      Stream.iterate(ONE, of(0, 1, 0, 0, 0, 0, 0).power(KOALA_BEAR.p())::times)
          .limit(DEGREE)
          .toList();

  static Septic of(Integer... coefficients) {
    return new Septic(List.of(coefficients));
  }

  Septic minus(Septic other) {
    return from(i -> KOALA_BEAR.subtract(get(i), other.get(i)));
  }

  Septic negate() {
    return from(i -> KOALA_BEAR.negate(get(i)));
  }

  Septic times(Septic other) {
    long[] product = new long[2 * DEGREE - 1];
    for (int i = 0; i < DEGREE; i++) {
      for (int j = 0; j < DEGREE; j++) {
        product[i + j] += KOALA_BEAR.multiply(get(i), other.get(j));
      }
    }
    for (int i = DEGREE; i < product.length; i++) {
      product[i - DEGREE] += 5 * product[i];
      product[i - DEGREE + 1] += 3 * product[i];
    }
    return from(i -> KOALA_BEAR.reduce(product[i]));
  }

  /** The product of the six other conjugates, over the norm. Zero throws. */
  Septic inverse() {
    Septic conjugate = this;
    Septic product = ONE;
    for (int i = 1; i < DEGREE; i++) {
      conjugate = conjugate.frobenius();
      product = product.times(conjugate);
    }
    Septic others = product;
    int inverseNorm = KOALA_BEAR.inverse(times(others).get(0));
    return from(i -> KOALA_BEAR.multiply(others.get(i), inverseNorm));
  }

  private Septic frobenius() {
    return from(
        j -> {
          long sum = 0;
          for (int i = 0; i < DEGREE; i++) {
            sum += KOALA_BEAR.multiply(get(i), FROBENIUS.get(i).get(j));
          }
          return KOALA_BEAR.reduce(sum);
        });
  }

  private Septic power(int exponent) {
    if (exponent == 0) {
      return ONE;
    }
    Septic even = times(this).power(exponent / 2);
    return exponent % 2 == 0 ? even : even.times(this);
  }

  private int get(int index) {
    return coefficients.get(index);
  }

  private static Septic from(IntFunction<Integer> coefficient) {
    Integer[] coefficients = new Integer[DEGREE];
    Arrays.setAll(coefficients, coefficient);
    return of(coefficients);
  }
}
