package org.shardspark.internal.ptx;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The operands that hold a field element: one in the base field, and four in the extension. */
record Value(List<String> coefficients) {
  static final Value ZERO = of(FieldPtx.ZERO);

  static Value of(String base) {
    return new Value(List.of(base));
  }

  static Value of(int degree, IntFunction<String> coefficient) {
    return new Value(IntStream.range(0, degree).mapToObj(coefficient).toList());
  }

  int degree() {
    return coefficients.size();
  }

  String get(int k) {
    return k < degree() ? coefficients.get(k) : FieldPtx.ZERO;
  }

  Value zip(Value other, BinaryOperator<String> operation) {
    return of(Math.max(degree(), other.degree()), k -> operation.apply(get(k), other.get(k)));
  }
}
