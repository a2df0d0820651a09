package org.shardspark.internal.ptx;

import java.util.HashMap;
import java.util.Map;
import org.shardspark.internal.field.Ext;

/** Writes arithmetic on values of either field. A result is in the smallest field that holds it. */
record ValuePtx(FieldPtx field) {

  /** A long sum of products. It keeps X⁴ to X⁶ apart, so that no term pays for wrapping them. */
  final class WeightedSum {
    private final Map<Integer, FieldPtx.LazySum> powers = new HashMap<>();

    void add(Value a, Value b) {
      for (int i = 0; i < a.degree(); i++) {
        for (int j = 0; j < b.degree(); j++) {
          powers.computeIfAbsent(i + j, power -> field.new LazySum()).add(a.get(i), b.get(j));
        }
      }
    }

    Value value() {
      return Value.of(Ext.DEGREE, k -> field.add(power(k), field.timesW(power(k + Ext.DEGREE))));
    }

    private String power(int k) {
      FieldPtx.LazySum sum = powers.get(k);
      return sum == null ? FieldPtx.ZERO : sum.value();
    }
  }

  Value add(Value a, Value b) {
    return a.zip(b, field::add);
  }

  Value subtract(Value a, Value b) {
    return a.zip(b, field::subtract);
  }

  Value multiply(Value a, Value b) {
    Value two = Value.of(field.constant(2));
    if (a.equals(two) || b.equals(two)) {
      Value other = a.equals(two) ? b : a;
      return add(other, other);
    }
    if (a.degree() > b.degree()) {
      return multiply(b, a);
    }
    Value wrapped = Value.of(a.degree(), j -> j == 0 ? FieldPtx.ZERO : field.timesW(b.get(j)));
    return Value.of(
        b.degree(),
        k -> {
          FieldPtx.LazySum sum = field.new LazySum();
          for (int i = 0; i < a.degree(); i++) {
            sum.add(a.get(i), i <= k ? b.get(k - i) : wrapped.get(k - i + Ext.DEGREE));
          }
          return sum.value();
        });
  }
}
