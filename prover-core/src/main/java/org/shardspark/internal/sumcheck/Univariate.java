package org.shardspark.internal.sumcheck;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** A polynomial by its coefficients, lowest first. Leading zeros are kept. */
public record Univariate(List<Ext> coefficients) {
  private static final int MAX_POINTS = 16;
  private static final Map<Field, int[]> INVERSES =
      Arrays.stream(Field.values()).collect(Collectors.toMap(field -> field, Univariate::inverses));

  /** The polynomial whose value at i is {@code values[i]}. */
  public static Univariate through(Ext... values) {
    // Newton's divided differences, then Horner's rule over the factors X − k.
    int count = values.length;
    int[] inverses = Objects.requireNonNull(INVERSES.get(values[0].field()));
    Ext[] terms = values.clone();
    for (int order = 1; order < count; order++) {
      for (int i = count - 1; i >= order; i--) {
        terms[i] = terms[i].minus(terms[i - 1]).times(inverses[order]);
      }
    }
    for (int k = count - 2; k > 0; k--) {
      for (int i = k; i < count - 1; i++) {
        terms[i] = terms[i].minus(terms[i + 1].times(k));
      }
    }
    return new Univariate(List.of(terms));
  }

  public Ext evaluate(Ext x) {
    Ext value = x.field().zero();
    for (int i = coefficients.size() - 1; i >= 0; i--) {
      value = value.times(x).plus(coefficients.get(i));
    }
    return value;
  }

  public Univariate plus(Univariate other) {
    if (coefficients.size() < other.coefficients.size()) {
      return other.plus(this);
    }
    List<Ext> sum = new ArrayList<>(coefficients);
    for (int i = 0; i < other.coefficients.size(); i++) {
      sum.set(i, sum.get(i).plus(other.coefficients.get(i)));
    }
    return new Univariate(sum);
  }

  /** Neither has no coefficient. */
  public Univariate times(Univariate other) {
    Ext[] product =
        coefficients.get(0).field().zeros(coefficients.size() + other.coefficients.size() - 1);
    for (int i = 0; i < coefficients.size(); i++) {
      for (int j = 0; j < other.coefficients.size(); j++) {
        product[i + j] = product[i + j].plus(coefficients.get(i).times(other.coefficients.get(j)));
      }
    }
    return new Univariate(List.of(product));
  }

  /** The product with the line through (0, atZero) and (1, atOne). */
  public Univariate timesLine(Ext atZero, Ext atOne) {
    Ext slope = atOne.minus(atZero);
    List<Ext> product = new ArrayList<>(coefficients.size() + 1);
    Ext carried = slope.field().zero();
    for (Ext coefficient : coefficients) {
      product.add(carried.plus(coefficient.times(atZero)));
      carried = coefficient.times(slope);
    }
    product.add(carried);
    return new Univariate(product);
  }

  private static int[] inverses(Field field) {
    return IntStream.range(0, MAX_POINTS).map(i -> i == 0 ? 0 : field.inverse(i)).toArray();
  }
}
