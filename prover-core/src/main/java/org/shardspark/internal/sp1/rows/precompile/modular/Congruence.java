package org.shardspark.internal.sp1.rows.precompile.modular;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;

/**
 * The claim that left = quotient·modulus + right. As polynomials in the bytes, the two sides differ
 * by (x − 256)·w(x), and a chip holds the coefficients of w.
 */
record Congruence(BytePolynomial left, List<Int> right) {
  /** The bytes of the operation's result and of the quotient, and then w. */
  void fill(Columns columns, List<Int> result, List<Int> quotient, List<Int> modulus) {
    columns
        .set("result", Numbers.bytes(result))
        .set("carry", Numbers.bytes(quotient))
        .set("witness", witness(columns.row(), quotient, modulus));
  }

  /** If the sides differ by d, then w_k = (w_(k − 1) − d_k) / 256. An offset makes it positive. */
  private List<Int> witness(Row row, List<Int> quotient, List<Int> modulus) {
    long offset = quotient.size() <= 4 ? 1 << 14 : 1 << 15;
    // A modulus with a word more than the quotient is at most 2^256: that word is one byte.
    int length = 2 * Long.BYTES * quotient.size() - 2 + modulus.size() - quotient.size();
    BytePolynomial total = BytePolynomial.product(quotient, modulus).plus(BytePolynomial.of(right));
    List<Int> witness = new ArrayList<>();
    Int coefficient = row.constant(offset);
    for (int degree = 0; degree < length; degree++) {
      Int gained = total.addTo(coefficient.plus(255 * offset), degree);
      coefficient = gained.minus(left.addTo(row.constant(0), degree)).bits(Byte.SIZE, Short.SIZE);
      witness.add(coefficient);
    }
    return witness;
  }
}
