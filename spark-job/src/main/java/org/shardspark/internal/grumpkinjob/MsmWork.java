package org.shardspark.internal.grumpkinjob;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Flaw;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.Point;

/** Sums a range of an MSM, piece by piece. Points that the device has kept are not read. */
record MsmWork(UUID job, ElementFile scalars, ElementFile points) implements Cluster.Work {
  private static final MsmShape KEPT =
      new MsmShape(0, Curve.BITS, 1, Form.CANONICAL, Form.MONTGOMERY);

  record Part(BigInteger x, BigInteger y, long keptBases) {
    Point point() {
      return new Point(x, y);
    }
  }

  @Override
  public Part run(Range range, CurveTask task, Configuration hadoop) {
    long longest = Math.min(range.count(), task.pieceLength());
    RangeReader scalarReader = new RangeReader(scalars, task, hadoop, longest);
    RangeReader pointReader = new RangeReader(points, task, hadoop, longest);
    Point total = Point.INFINITY;
    long kept = 0;
    for (Range piece : range.pieces(longest)) {
      BaseCache.Run run = pointReader.run(piece.first(), piece.count());
      RangeReader.Piece factors = scalarReader.read(piece.first(), piece.count());
      Optional<Point> sum = task.inTurn(engine -> overKept(engine, task.bases(), run, factors));
      if (sum.isPresent()) {
        kept += piece.count();
        total = total.plus(sum.get());
      } else {
        RangeReader.Piece bases = pointReader.read(piece.first(), piece.count());
        total =
            total.plus(task.inTurn(engine -> overRead(engine, task.bases(), run, factors, bases)));
      }
    }
    return new Part(total.x(), total.y(), kept);
  }

  private Optional<Point> overKept(
      Engine engine, BaseCache cache, BaseCache.Run run, RangeReader.Piece factors) {
    return cache.find(run, job).map(bases -> sum(engine, KEPT, factors.checked(engine), bases));
  }

  private Point overRead(
      Engine engine,
      BaseCache cache,
      BaseCache.Run run,
      RangeReader.Piece factors,
      RangeReader.Piece bases) {
    requireValid(factors.flaw(engine), bases.flaw(engine));
    return cache
        .offer(run, job, bases.memory())
        .map(kept -> sum(engine, KEPT, factors.memory(), kept))
        .orElseGet(() -> sum(engine, MsmShape.PLAIN, factors.memory(), bases.memory()));
  }

  /** The earlier of two flaws is reported, so that the ranges do not decide which. */
  private void requireValid(Optional<Flaw> scalar, Optional<Flaw> point) {
    if (point.isPresent() && (scalar.isEmpty() || point.get().index() < scalar.get().index())) {
      throw point.get().in(points.name());
    }
    if (scalar.isPresent()) {
      throw scalar.get().in(scalars.name());
    }
  }

  private static Point sum(Engine engine, MsmShape shape, Memory scalars, Memory bases) {
    ByteBuffer result = ByteBuffer.allocate(Element.PROJECTIVE.bytes());
    engine.msm(shape, scalars, bases, new Memory.Host(result));
    return Point.readProjective(result, 0);
  }
}
