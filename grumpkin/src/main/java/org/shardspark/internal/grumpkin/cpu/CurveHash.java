package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.Curve.BASE_MODULUS;
import static org.shardspark.internal.grumpkin.cpu.Moduli.BASE;
import static org.shardspark.internal.grumpkin.cpu.Moduli.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.grumpkin.PoseidonConstants;

/** One thread's points of a domain. */
final class CurveHash {
  /** Half of all values are an x. The limit is for a hash that does not mix. */
  private static final int ATTEMPTS = 256;

  /** The base modulus is 2^28·odd + 1. */
  private static final int TWO_ADICITY = 28;

  private static final BigInteger ODD = BASE_MODULUS.shiftRight(TWO_ADICITY);
  private static final BigInteger HALF_OF_ODD = ODD.shiftRight(1);

  /** Of order 2^28, since 5 is no square. */
  private static final Residue ROOT_OF_UNITY =
      BASE.of(BigInteger.valueOf(5).modPow(ODD, BASE_MODULUS));

  private final Poseidon poseidon;
  private final Residue domain;
  private final Affine point = new Affine();
  private final Residue error = BASE.zero();
  private final Residue unity = BASE.zero();
  private final Residue scratch = BASE.zero();

  CurveHash(PoseidonConstants hash, BigInteger domain) {
    this.poseidon = new Poseidon(hash);
    this.domain = SCALAR.of(domain);
  }

  void write(long number, ByteBuffer to, int index) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      poseidon.input(0).set(domain);
      poseidon.input(1).load(number << 32 | attempt, number >>> 32, 0, 0).from(Form.CANONICAL);
      if (point.x.set(poseidon.digest().to(Form.CANONICAL)).isBelow(BASE.value) && findY()) {
        point.write(to, index, Form.CANONICAL);
        return;
      }
    }
    new Affine().write(to, index, Form.CANONICAL);
  }

  /** For a canonical x. Tonelli and Shanks keep y² = (x³ + b)·error while they make error 1. */
  private boolean findY() {
    Residue x = point.x.from(Form.CANONICAL);
    Residue y = point.y.set(x).square().multiply(x).add(Affine.B);
    scratch.setPower(y, HALF_OF_ODD);
    error.set(y.multiply(scratch)).multiply(scratch);
    unity.set(ROOT_OF_UNITY);
    for (int logUnityOrder = TWO_ADICITY; !error.isEqualTo(BASE.one); ) {
      int logErrorOrder = logErrorOrder();
      if (logErrorOrder == TWO_ADICITY) {
        return false;
      }
      for (; logUnityOrder > logErrorOrder + 1; logUnityOrder--) {
        unity.square();
      }
      y.multiply(unity);
      error.multiply(unity).multiply(unity);
    }
    if ((scratch.set(y).to(Form.CANONICAL).word(0) & 1) != 0) {
      y.negate();
    }
    return true;
  }

  /** It is the two-adicity only if there is no root. */
  private int logErrorOrder() {
    int log = 0;
    for (scratch.set(error); log < TWO_ADICITY && !scratch.isEqualTo(BASE.one); log++) {
      scratch.square();
    }
    return log;
  }
}
