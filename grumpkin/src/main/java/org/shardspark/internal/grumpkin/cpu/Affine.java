package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.cpu.Moduli.BASE;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.grumpkin.Curve;

/** A register for an affine point. The group's order is odd, so only infinity has y = 0. */
final class Affine {
  /** The constant of the curve's equation. */
  static final Residue B = BASE.of(BigInteger.valueOf(Curve.B).mod(Curve.BASE_MODULUS));

  final Residue x = BASE.zero();
  final Residue y = BASE.zero();

  static Affine generator() {
    Affine generator = new Affine();
    generator.x.set(BASE.one);
    generator.y.set(BASE.of(Curve.GENERATOR_Y));
    return generator;
  }

  boolean isInfinity() {
    return y.isZero();
  }

  Affine read(ByteBuffer from, int index, Form form) {
    x.load(from, 2 * index).from(form);
    y.load(from, 2 * index + 1).from(form);
    return this;
  }

  /** Writing uses the point up. */
  void write(ByteBuffer to, int index, Form form) {
    x.to(form).store(to, 2 * index);
    y.to(form).store(to, 2 * index + 1);
  }

  /** As canonical (x·z, y·z, z), or as (0, 1, 0). */
  void writeProjective(ByteBuffer to, int index, Residue z) {
    if (isInfinity()) {
      y.store(to, 3 * index);
      BASE.unit.store(to, 3 * index + 1);
      y.store(to, 3 * index + 2);
      return;
    }
    x.multiply(z).to(Form.CANONICAL).store(to, 3 * index);
    x.set(z).multiply(y).to(Form.CANONICAL).store(to, 3 * index + 1);
    x.set(z).to(Form.CANONICAL).store(to, 3 * index + 2);
  }
}
