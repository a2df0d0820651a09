package org.shardspark.internal.bench;

import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.PROJECTIVE;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.KnownSum;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.Point;
import org.shardspark.internal.grumpkin.Seeded;
import org.shardspark.internal.report.Words;

/** Times an MSM from canonical scalars and distinct points on the device to a sum on the host. */
record MsmCase(long terms, String variant, CurveCase.Tuning tuning) {
  private static final long SCALAR_SEED = 1;
  private static final long POINT_SEED = 2;
  private static final int UPLOAD = 1 << 20;
  private static final String PRECOMPUTED = "precomputed";

  CurveCase.Result measure(Rig rig) {
    Memory scalars = scalars(rig);
    MsmShape shape = shape(variant.equals(PRECOMPUTED) ? blocks(rig.engine.room()) : 1);
    Memory bases = bases(rig, shape);
    List<ByteBuffer> results = new ArrayList<>();
    double millis =
        rig.medianMillis(
            () -> {
              ByteBuffer result = ByteBuffer.allocate(PROJECTIVE.bytes());
              rig.engine.msm(shape, scalars, bases, new Memory.Host(result));
              results.add(result);
            });
    Point known = KnownSum.of(this::scalar, POINT_SEED, terms);
    rig.check(results.stream().allMatch(result -> Point.readProjective(result, 0).equals(known)));
    return new CurveCase.Result(millis, describe(shape));
  }

  private BigInteger scalar(long index) {
    long coin = Seeded.word(POINT_SEED, index, 0, 0);
    return switch (variant) {
      case "equal" -> Seeded.scalar(SCALAR_SEED, 0);
      case "two" -> Seeded.scalar(SCALAR_SEED, coin & 1);
      // As in a witness: 15 in 16 are 0 or 1.
      case "bits" ->
          coin >>> 60 == 0 ? Seeded.scalar(SCALAR_SEED, index) : BigInteger.valueOf(coin & 1);
      default -> Seeded.scalar(SCALAR_SEED, index);
    };
  }

  private Memory scalars(Rig rig) {
    if (variant.isEmpty() || variant.equals(PRECOMPUTED)) {
      return rig.seeded(SCALAR, SCALAR_SEED, terms);
    }
    Memory scalars = rig.allocate(SCALAR, terms);
    int count = (int) Math.min(terms, UPLOAD);
    ByteBuffer run = ByteBuffer.allocate(count * SCALAR.bytes());
    for (long done = 0; done < terms; done += count) {
      long first = done;
      IntStream.range(0, count)
          .parallel()
          .forEach(i -> FieldBytes.write(run, i, scalar(first + i)));
      rig.engine.copy(new Memory.Host(run), scalars.elements(SCALAR, first, count));
    }
    return scalars;
  }

  private Memory bases(Rig rig, MsmShape shape) {
    Memory points = rig.seeded(AFFINE, POINT_SEED, terms);
    if (shape.bases() == Form.MONTGOMERY) {
      rig.engine.convert(AFFINE, Form.MONTGOMERY, points, points);
    }
    if (shape.precomputed() == 1) {
      return points;
    }
    Memory blocks = rig.allocate(AFFINE, terms * shape.precomputed());
    rig.engine.precompute(shape, points, blocks);
    return blocks;
  }

  /** A block for each window, as far as a third of the room holds them. */
  private int blocks(long room) {
    if (tuning.blocks() > 0) {
      return tuning.blocks();
    }
    MsmShape full = shape(Curve.BITS);
    long fitting = Math.min(room / 3 / AFFINE.bytes(), Integer.MAX_VALUE) / terms;
    return (int) Math.max(1, Math.min(fitting, full.windows(full.precomputedWindow(terms))));
  }

  private MsmShape shape(int blocks) {
    Form bases = tuning.montgomery() ? Form.MONTGOMERY : Form.CANONICAL;
    return new MsmShape(tuning.window(), Curve.BITS, blocks, Form.CANONICAL, bases);
  }

  private String describe(MsmShape shape) {
    return "%s of %s bases, %s"
        .formatted(
            Words.count(shape.precomputed(), "block"),
            shape.bases() == Form.MONTGOMERY ? "Montgomery" : "canonical",
            shape.window() > 0 || shape.precomputed() > 1
                ? "window " + shape.precomputedWindow(terms)
                : "automatic window");
  }
}
