package org.shardspark.internal.field.wide;

import static org.shardspark.internal.field.wide.Limbs.BITS;
import static org.shardspark.internal.field.wide.Limbs.MASK;
import static org.shardspark.internal.field.wide.Limbs.high;
import static org.shardspark.internal.field.wide.Limbs.low;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * A register for a field element, in Montgomery form with R = 2^256. Each operation changes it and
 * returns it. Buffers are little-endian, and an index counts field elements.
 */
public final class Residue {
  public static final int WORDS = 4;
  private static final int BYTES = WORDS * Long.BYTES;

  private final Modulus modulus;
  private long w0;
  private long w1;
  private long w2;
  private long w3;

  Residue(Modulus modulus) {
    this.modulus = modulus;
  }

  public Residue set(Residue other) {
    return load(other.w0, other.w1, other.w2, other.w3);
  }

  public Residue clear() {
    return load(0, 0, 0, 0);
  }

  /** Loads and stores take the words as they are. */
  public Residue load(long lowest, long second, long third, long highest) {
    w0 = lowest;
    w1 = second;
    w2 = third;
    w3 = highest;
    return this;
  }

  public Residue load(BigInteger words) {
    return load(
        words.longValue(),
        words.shiftRight(64).longValue(),
        words.shiftRight(128).longValue(),
        words.shiftRight(192).longValue());
  }

  public Residue load(ByteBuffer from, int index) {
    int at = index * BYTES;
    return load(
        from.getLong(at), from.getLong(at + 8), from.getLong(at + 16), from.getLong(at + 24));
  }

  public void store(ByteBuffer to, int index) {
    int at = index * BYTES;
    to.putLong(at, w0).putLong(at + 8, w1).putLong(at + 16, w2).putLong(at + 24, w3);
  }

  public Residue from(Form form) {
    return form == Form.MONTGOMERY ? this : multiply(modulus.rSquared);
  }

  public Residue to(Form form) {
    return form == Form.MONTGOMERY ? this : multiply(modulus.unit);
  }

  public long word(int index) {
    return index < 2 ? (index == 0 ? w0 : w1) : (index == 2 ? w2 : w3);
  }

  public boolean isZero() {
    return (w0 | w1 | w2 | w3) == 0;
  }

  public boolean isEqualTo(Residue other) {
    return w0 == other.w0 && w1 == other.w1 && w2 == other.w2 && w3 == other.w3;
  }

  /** Compares the words. */
  public boolean isBelow(Residue other) {
    int index = WORDS - 1;
    while (index > 0 && word(index) == other.word(index)) {
      index--;
    }
    return Long.compareUnsigned(word(index), other.word(index)) < 0;
  }

  public Residue add(Residue other) {
    return addMasked(other, -1).subtract(modulus.value);
  }

  public Residue subtract(Residue other) {
    long d0 = w0 - other.w0;
    long d1 = w1 - other.w1 - borrow(w0, other.w0, d0);
    long d2 = w2 - other.w2 - borrow(w1, other.w1, d1);
    long d3 = w3 - other.w3 - borrow(w2, other.w2, d2);
    long negative = -borrow(w3, other.w3, d3);
    return load(d0, d1, d2, d3).addMasked(modulus.value, negative);
  }

  /** m − x is ~x + 1 + m, modulo 2^256. */
  public Residue negate() {
    return isZero()
        ? this
        : load(~w0, ~w1, ~w2, ~w3).addMasked(modulus.unit, -1).addMasked(modulus.value, -1);
  }

  public Residue square() {
    return multiply(this);
  }

  /**
   * Five of Montgomery's steps on {@link Limbs} divide by 2^260, so this factor enters times 16. A
   * sum t gains under 2^55 a step. One of the factors may be past the modulus.
   */
  public Residue multiply(Residue other) {
    long a0 = Limbs.of(w0 << 4);
    long a1 = Limbs.of(w0 >>> 48 | w1 << 16);
    long a2 = Limbs.of(w1 >>> 36 | w2 << 28);
    long a3 = Limbs.of(w2 >>> 24 | w3 << 40);
    long a4 = Limbs.of(w3 >>> 12);
    long[] m = modulus.limbs;
    long t0 = 0;
    long t1 = 0;
    long t2 = 0;
    long t3 = 0;
    long t4 = 0;
    for (int i = 0; i < Limbs.COUNT; i++) {
      long b = other.limb(i);
      t0 += low(a0, b);
      long q = Limbs.of(t0 * modulus.negatedInverse);
      t1 += (t0 + low(q, m[0])) >>> BITS;
      t0 = t1 + high(a0, b) + high(q, m[0]) + low(a1, b) + low(q, m[1]);
      t1 = t2 + high(a1, b) + high(q, m[1]) + low(a2, b) + low(q, m[2]);
      t2 = t3 + high(a2, b) + high(q, m[2]) + low(a3, b) + low(q, m[3]);
      t3 = t4 + high(a3, b) + high(q, m[3]) + low(a4, b) + low(q, m[4]);
      t4 = high(a4, b) + high(q, m[4]);
    }
    t1 += t0 >>> BITS;
    t2 += t1 >>> BITS;
    t3 += t2 >>> BITS;
    t4 += t3 >>> BITS;
    w0 = (t0 & MASK) | t1 << 52;
    w1 = (t1 & MASK) >>> 12 | t2 << 40;
    w2 = (t2 & MASK) >>> 24 | t3 << 28;
    w3 = (t3 & MASK) >>> 36 | t4 << 16;
    return isBelow(modulus.value) ? this : subtract(modulus.value);
  }

  /** The base is another register. */
  public Residue setPower(Residue base, BigInteger exponent) {
    set(modulus.one);
    for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
      square();
      if (exponent.testBit(bit)) {
        multiply(base);
      }
    }
    return this;
  }

  private long limb(int index) {
    return Limbs.of(
        switch (index) {
          case 0 -> w0;
          case 1 -> w0 >>> 52 | w1 << 12;
          case 2 -> w1 >>> 40 | w2 << 24;
          case 3 -> w2 >>> 28 | w3 << 36;
          default -> w3 >>> 16;
        });
  }

  /** Modulo 2^256. */
  private Residue addMasked(Residue other, long mask) {
    long s0 = w0 + (other.w0 & mask);
    long s1 = w1 + (other.w1 & mask) + carry(w0, other.w0 & mask, s0);
    long s2 = w2 + (other.w2 & mask) + carry(w1, other.w1 & mask, s1);
    return load(s0, s1, s2, w3 + (other.w3 & mask) + carry(w2, other.w2 & mask, s2));
  }

  private static long carry(long a, long b, long sum) {
    return ((a & b) | ((a | b) & ~sum)) >>> 63;
  }

  private static long borrow(long a, long b, long difference) {
    return carry(~a, b, ~difference);
  }
}
