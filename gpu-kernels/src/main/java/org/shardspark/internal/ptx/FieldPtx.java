package org.shardspark.internal.ptx;

import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.field.Field;

/** Writes the arithmetic of {@code field.cuh}: on Montgomery representatives below p. */
record FieldPtx(Field field, Listing out) {
  static final String ZERO = "0";

  /** A sum of products with one reduction at the end. */
  final class LazySum {
    /** With 2p² < p·2^32, this many products can be reduced, and twice as many can be trimmed. */
    private static final int REDUCIBLE = 2;

    private String low = ZERO;
    private String high = ZERO;

    /** The sum is below this many times p·2^31. */
    private int load;

    void add(String a, String b) {
      settleAbove(2 * REDUCIBLE - 1);
      low = out.word("mad.lo.cc.u32", a, b, low);
      high = out.word("madc.hi.u32", a, b, high);
      load++;
    }

    String value() {
      settleAbove(REDUCIBLE);
      String quotient = out.word("mul.lo.u32", low, negatedInverse());
      out.write("mad.lo.cc.u32", out.newWord(), quotient, field.p(), low);
      return trim(out.word("madc.hi.u32", quotient, field.p(), high));
    }

    private void settleAbove(int most) {
      if (load > most) {
        high = trim(high);
        load = REDUCIBLE;
      }
    }
  }

  String constant(int canonical) {
    return Integer.toString(Montgomery.from(field, canonical));
  }

  String add(String a, String b) {
    return a.equals(ZERO) ? b : b.equals(ZERO) ? a : trim(out.word("add.u32", a, b));
  }

  String subtract(String a, String b) {
    return b.equals(ZERO) ? a : leastOf(out.word("sub.u32", a, b), field.p());
  }

  /** Adds for a small w, and multiplies otherwise. */
  String timesW(String x) {
    if (field.w() == 3 || x.equals(ZERO)) {
      return add(add(x, x), x);
    }
    LazySum product = new LazySum();
    product.add(x, constant(field.w()));
    return product.value();
  }

  /** a + b in the threads where the predicate holds, and a in the others. */
  String addIf(String predicate, String a, String b) {
    String sum = out.word("mov.b32", a);
    return trim(out.write("@" + predicate + " add.u32", sum, sum, b));
  }

  /** From [0, 2p) to [0, p). */
  private String trim(String x) {
    return leastOf(x, -field.p());
  }

  private String leastOf(String x, int offset) {
    return out.word("min.u32", out.word("add.u32", x, offset), x);
  }

  /** −1/p mod 2^32. As (p − 1)² is a multiple of 2^32, that is p − 2. */
  private int negatedInverse() {
    return field.p() - 2;
  }
}
