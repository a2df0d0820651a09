package org.shardspark.internal.sp1.rows.precompile.modular;

import java.math.BigInteger;

/** The base field of a curve. Its elements take so many 64-bit {@code words}. */
record PrimeField(BigInteger modulus, int words) {
  static final PrimeField SECP256K1 =
      of("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
  static final PrimeField SECP256R1 =
      of("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
  static final PrimeField ED25519 =
      of("7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed");
  static final PrimeField BN254 =
      of("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
  static final PrimeField BLS12381 =
      of(
          "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
              + "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");

  private static PrimeField of(String hexadecimal) {
    return new PrimeField(new BigInteger(hexadecimal, 16), hexadecimal.length() / 16);
  }
}
