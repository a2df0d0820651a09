package org.shardspark.internal.grumpkin.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.shardspark.internal.field.wide.Form.MONTGOMERY;
import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.FIELD_BYTES;
import static org.shardspark.internal.grumpkin.Element.PROJECTIVE;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.Point;
import org.shardspark.internal.grumpkin.Seeded;

/**
 * MSMs of any length in an engine's own memory. The logarithms of their seeded bases are known, so
 * one multiplication checks each.
 */
public record SeededMsm(MsmShape shape, Spread spread, int terms, int msms, boolean sharedBases) {
  private static final long SEED = 2;

  public SeededMsm(MsmShape shape, Spread spread, int terms) {
    this(shape, spread, terms, 1, true);
  }

  public void check(Engine engine) {
    ByteBuffer scalars = ByteBuffer.allocate(terms * msms * FIELD_BYTES);
    BigInteger mask = ONE.shiftLeft(shape.scalarBits()).subtract(ONE);
    IntStream.range(0, terms * msms)
        .parallel()
        .forEach(i -> FieldBytes.write(scalars, i, spread.scalar(i).and(mask)));
    List<Point> sums = Elements.list(msms, msm -> sum(scalars, msm));

    Elements.assertSame(
        toString(), run(engine, new Memory.Host(scalars)), Elements.projective(sums));
  }

  private List<BigInteger> run(Engine engine, Memory canonical) {
    long blockBytes = (long) (sharedBases ? 1 : msms) * terms * AFFINE.bytes();
    boolean precomputed = shape.precomputed() > 1;
    ByteBuffer results = ByteBuffer.allocate(msms * PROJECTIVE.bytes());
    try (Engine.Allocation scalars = engine.allocate(canonical.bytes());
        Engine.Allocation bases = engine.allocate(blockBytes);
        Engine.Allocation blocks =
            engine.allocate(precomputed ? blockBytes * shape.precomputed() : 0)) {
      engine.copy(canonical, scalars.memory());
      engine.generate(AFFINE, SEED, 0, bases.memory());
      if (shape.scalars() == MONTGOMERY) {
        engine.convert(SCALAR, MONTGOMERY, scalars.memory(), scalars.memory());
      }
      if (shape.bases() == MONTGOMERY) {
        engine.convert(AFFINE, MONTGOMERY, bases.memory(), bases.memory());
      }
      if (precomputed) {
        engine.precompute(shape, bases.memory(), blocks.memory());
      }
      engine.msm(
          shape,
          scalars.memory(),
          (precomputed ? blocks : bases).memory(),
          new Memory.Host(results));
    }
    return Elements.of(results);
  }

  private Point sum(ByteBuffer scalars, int msm) {
    BigInteger first = Seeded.logarithm(SEED, sharedBases ? 0 : (long) msm * terms);
    BigInteger step = Seeded.scalar(SEED, 1);
    return PlainCurve.generatorTimes(
        IntStream.range(0, terms)
            .parallel()
            .mapToObj(
                i ->
                    step.multiply(BigInteger.valueOf(i))
                        .add(first)
                        .multiply(FieldBytes.read(scalars, msm * terms + i)))
            .reduce(ZERO, BigInteger::add));
  }
}
