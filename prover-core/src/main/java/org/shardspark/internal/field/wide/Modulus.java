package org.shardspark.internal.field.wide;

import java.math.BigInteger;
import java.util.Arrays;

/** What arithmetic in a prime field of 254 bits needs to know. Nothing changes its residues. */
public final class Modulus {
  /** BN254's scalar field, which is Grumpkin's base field. */
  public static final Modulus BN254 =
      new Modulus(
          new BigInteger("30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001", 16));

  public final BigInteger prime;

  public final Residue value;

  /** The words are 1, R and R², modulo the value. */
  public final Residue unit;

  public final Residue one;
  public final Residue rSquared;
  public final BigInteger inverseExponent;

  /** The value in {@link Limbs}. */
  final long[] limbs = new long[Limbs.COUNT];

  /** −1 / value mod 2^64. */
  final long negatedInverse;

  public Modulus(BigInteger modulus) {
    prime = modulus;
    BigInteger r = BigInteger.ONE.shiftLeft(Residue.WORDS * Long.SIZE);
    for (int i = 0; i < limbs.length; i++) {
      limbs[i] = Limbs.of(modulus.shiftRight(i * Limbs.BITS).longValue());
    }
    negatedInverse = -modulus.modInverse(r).longValue();
    inverseExponent = modulus.subtract(BigInteger.TWO);
    value = zero().load(modulus);
    unit = zero().load(BigInteger.ONE);
    one = zero().load(r.mod(modulus));
    rSquared = zero().load(r.pow(2).mod(modulus));
  }

  public Residue zero() {
    return new Residue(this);
  }

  public Residue[] zeros(int count) {
    Residue[] zeros = new Residue[count];
    Arrays.setAll(zeros, i -> zero());
    return zeros;
  }

  public Residue of(BigInteger canonical) {
    return zero().load(canonical).multiply(rSquared);
  }
}
