package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.field.wide.Residue.WORDS;
import static org.shardspark.internal.grumpkin.cpu.Moduli.SCALAR;

import java.nio.ByteBuffer;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;

/**
 * Some scalars in Booth's recoding. With c bits, a digit is its window, plus the bit below it, less
 * 2^c if its own top bit is set. So it is at most 2^(c − 1) in size, and needs no other digit.
 */
final class SignedDigits {
  /** Twice each magnitude, so that the lowest window has a bit below it too. */
  private final long[] words;

  private final boolean[] negated;

  SignedDigits(int capacity) {
    words = new long[WORDS * capacity];
    negated = new boolean[capacity];
  }

  /** A scalar becomes its negation if that is smaller, so none has over 253 bits. */
  void read(ByteBuffer scalars, Form form, int first, int count) {
    Residue scalar = SCALAR.zero();
    Residue negation = SCALAR.zero();
    for (int i = 0; i < count; i++) {
      scalar.load(scalars, first + i);
      if (form == Form.MONTGOMERY) {
        scalar.to(Form.CANONICAL);
      }
      negated[i] = negation.set(scalar).negate().isBelow(scalar);
      Residue magnitude = negated[i] ? negation : scalar;
      for (int k = 0; k < WORDS; k++) {
        words[WORDS * i + k] = magnitude.word(k) << 1 | (k > 0 ? magnitude.word(k - 1) >>> 63 : 0);
      }
    }
  }

  int digit(int scalar, int window, int bits) {
    int word = window * bits / Long.SIZE;
    int offset = window * bits % Long.SIZE;
    long above = word + 1 < WORDS && offset > 0 ? words[WORDS * scalar + word + 1] << -offset : 0;
    int field = (int) (words[WORDS * scalar + word] >>> offset | above) & ((2 << bits) - 1);
    int digit = ((field + 1) >> 1) - (field >> bits << bits);
    return negated[scalar] ? -digit : digit;
  }
}
