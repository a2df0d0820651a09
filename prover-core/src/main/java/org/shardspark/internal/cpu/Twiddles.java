package org.shardspark.internal.cpu;

import java.util.Arrays;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.KoalaBear;

/**
 * The roots of unity in bit-reversed order, or their inverses. Root j is the point of row 2j in a
 * bit-reversed codeword of any height, and root (a + b) is root a times root b if a and b share no
 * bit.
 */
final class Twiddles {
  private static final int BITS = KoalaBear.TWO_ADICITY - 1;
  private static final int LOW_BITS = 12;

  static final Twiddles FORWARD = new Twiddles(KoalaBear.rootOfUnity(KoalaBear.TWO_ADICITY));
  static final Twiddles INVERSE =
      new Twiddles(KoalaBear.inverse(KoalaBear.rootOfUnity(KoalaBear.TWO_ADICITY)));

  private final int[] low = new int[1 << LOW_BITS];
  private final int[] high = new int[1 << (BITS - LOW_BITS)];

  private Twiddles(int generator) {
    Arrays.setAll(low, j -> KoalaBear.power(generator, Bits.reverse(j, BITS)));
    Arrays.setAll(high, j -> KoalaBear.power(generator, Bits.reverse(j << LOW_BITS, BITS)));
  }

  int get(int index) {
    return KoalaBear.multiply(high[index >> LOW_BITS], low[index & (low.length - 1)]);
  }
}
