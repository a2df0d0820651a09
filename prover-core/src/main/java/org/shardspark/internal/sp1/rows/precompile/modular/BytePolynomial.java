package org.shardspark.internal.sp1.rows.precompile.modular;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.rows.Int;

/** A polynomial with coefficients of a row program. That of a number has its bytes. */
@FunctionalInterface
interface BytePolynomial {
  /** Adds the coefficient of x^degree to a sum. */
  Int addTo(Int sum, int degree);

  static BytePolynomial of(List<Int> number) {
    List<Int> bytes = Numbers.bytes(number);
    return (sum, degree) -> degree < bytes.size() ? sum.plus(bytes.get(degree)) : sum;
  }

  /**
   * Window j has the bytes b_j, b_(j − 1) … b_(j − 7), so that word w of a and window k − 8w give
   * eight terms of coefficient k as one dot product. A factor that is constant is best made b.
   */
  static BytePolynomial product(List<Int> a, List<Int> b) {
    List<Int> bytes = Numbers.bytes(b);
    List<Int> windows = new ArrayList<>(bytes.subList(0, 1));
    for (int j = 1; j < bytes.size() + Long.BYTES - 1; j++) {
      Int shifted = windows.get(j - 1).times(1 << Byte.SIZE);
      windows.add(j < bytes.size() ? shifted.plus(bytes.get(j)) : shifted);
    }
    return (sum, degree) -> {
      Int total = sum;
      for (int word = 0; word < a.size(); word++) {
        int j = degree - Long.BYTES * word;
        if (j >= 0 && j < windows.size()) {
          total = total.plusDotBytes(a.get(word), windows.get(j));
        }
      }
      return total;
    };
  }

  static BytePolynomial sumOrProduct(Int isSum, List<Int> a, List<Int> b) {
    return product(Numbers.onlyIf(isSum.isZero(), a), b)
        .plus(of(Numbers.onlyIf(isSum, a)))
        .plus(of(Numbers.onlyIf(isSum, b)));
  }

  default BytePolynomial plus(BytePolynomial other) {
    return (sum, degree) -> other.addTo(addTo(sum, degree), degree);
  }
}
