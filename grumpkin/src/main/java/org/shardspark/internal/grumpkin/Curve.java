package org.shardspark.internal.grumpkin;

import java.math.BigInteger;
import org.shardspark.internal.field.wide.Modulus;

/** Grumpkin: y² = x³ − 17, of prime order. */
public final class Curve {
  /** Both moduli have this many bits. */
  public static final int BITS = 254;

  public static final BigInteger BASE_MODULUS = Modulus.BN254.prime;

  /** The order of the group. */
  public static final BigInteger SCALAR_MODULUS =
      new BigInteger("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47", 16);

  public static final int B = -17;

  /** The generator's x is 1. */
  public static final BigInteger GENERATOR_Y =
      new BigInteger("17631683881184975370165255887551781615748388533673675138860");

  private Curve() {}

  public static boolean isScalar(BigInteger value) {
    return value.signum() >= 0 && value.compareTo(SCALAR_MODULUS) < 0;
  }
}
