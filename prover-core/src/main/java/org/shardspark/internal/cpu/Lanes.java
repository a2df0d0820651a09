package org.shardspark.internal.cpu;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;
import org.shardspark.internal.field.KoalaBear;

/**
 * Field arithmetic in the lanes of a vector. A residue is an integer of either sign in a double:
 * the Vector API has no high multiply on ints, but a fused multiply-add sees all of a product, and
 * the spare bits let sums go unreduced. A reduced residue is at most 0.52·p in size.
 *
 * <p>q = fma(x, INVERSE_P, ROUNDER) is the quotient k of x, plus the rounder. With it:
 *
 * <ul>
 *   <li>an exact x reduces to fma(q − ROUNDER, −P, x);
 *   <li>x = a·b below 2^76 reduces to fma(a, b, fma(q, 1 − P, ROUNDER_P)) − q. The inner result is
 *       ROUNDER − k·127·2^24, which is exact as k is below 2^46; the outer one is the remainder
 *       plus q, so it is exact too.
 * </ul>
 *
 * <p>Loops spell these out. C2 always inlines the Vector API, but stops inlining our own methods
 * once the caller has grown, and a vector that crosses a call is allocated on the heap.
 */
final class Lanes {
  static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
  static final int LANES = SPECIES.length();

  static final double P = KoalaBear.P;
  static final double INVERSE_P = 1 / P;

  /** Adding this rounds a value below 2^51 to an integer, and leaves that in the low bits. */
  static final double ROUNDER = 0x1.8p52;

  static final double ROUNDER_P = ROUNDER * P;

  private Lanes() {}
}
