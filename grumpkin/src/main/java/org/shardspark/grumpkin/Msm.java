package org.shardspark.grumpkin;

import static org.shardspark.grumpkin.Rules.requireWithin;

import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.MsmShape;

/** The options of a multi-scalar multiplication. They are immutable. */
public final class Msm {
  /** An automatic window, scalars of any size, and plain bases. */
  public static final Msm DEFAULT = new Msm(0, Curve.BITS, 1);

  private final int window;
  private final int scalarBits;
  private final int blocks;

  private Msm(int window, int scalarBits, int blocks) {
    this.window = window;
    this.scalarBits = scalarBits;
    this.blocks = blocks;
  }

  /** ICICLE's {@code c}: 1 to 22 bits, or 0 for an automatic window, which is not ICICLE's. */
  public Msm withWindow(int bits) {
    requireWithin("An MSM's window", bits, 0, MsmShape.MAX_WINDOW);
    return new Msm(bits, scalarBits, blocks);
  }

  /** Every scalar is below 2^bits, for 1 to 254 bits. */
  public Msm withScalarBits(int bits) {
    requireWithin("A scalar's number of bits", bits, 1, Curve.BITS);
    return new Msm(window, bits, blocks);
  }

  /**
   * The bases are 1 to 254 blocks, made by {@link Grumpkin#precompute} with the same window and
   * factor. For blocks that ICICLE has made, give the window that it used.
   */
  public Msm withPrecomputeFactor(int blocks) {
    requireWithin("A precompute factor", blocks, 1, Curve.BITS);
    return new Msm(window, scalarBits, blocks);
  }

  MsmShape shape(Form scalars, Form bases) {
    return new MsmShape(window, scalarBits, blocks, scalars, bases);
  }
}
