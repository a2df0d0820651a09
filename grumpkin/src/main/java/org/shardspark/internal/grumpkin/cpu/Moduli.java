package org.shardspark.internal.grumpkin.cpu;

import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.grumpkin.Curve;

/** The curve's two fields. */
final class Moduli {
  static final Modulus BASE = Modulus.BN254;
  static final Modulus SCALAR = new Modulus(Curve.SCALAR_MODULUS);

  private Moduli() {}
}
