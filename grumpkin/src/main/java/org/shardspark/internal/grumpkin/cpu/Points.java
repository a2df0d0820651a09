package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.cpu.Moduli.BASE;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.Seeded;

/** An engine's operations on vectors of points. */
record Points(Loops loops) {
  /** Fills a batch with the points of a range, and drains it. */
  private interface BatchBody {
    void accept(int from, int to, AffineBatch batch);
  }

  void generate(Element element, long seed, long first, ByteBuffer points) {
    Sum generator = new Sum().add(Affine.generator());
    Sum start = new Sum().setMultiple(generator, Seeded.logarithm(seed, first));
    Sum step = new Sum().setMultiple(generator, Seeded.scalar(seed, 1));
    AffineBatch.Receiver writer =
        element == AFFINE
            ? (point, i) -> point.write(points, i, Form.CANONICAL)
            : (point, i) -> point.writeProjective(points, i, point.y);
    inBatches(
        points.capacity() / element.bytes(),
        (from, to, batch) -> {
          Sum sum = new Sum().setMultiple(step, BigInteger.valueOf(from)).add(start);
          for (int i = from; i < to; i++) {
            batch.put(i, sum);
            sum.add(step);
          }
          batch.drain(writer);
        });
  }

  void toAffine(ByteBuffer projective, ByteBuffer affine) {
    inBatches(
        affine.capacity() / AFFINE.bytes(),
        (from, to, batch) -> {
          IntStream.range(from, to).forEach(i -> batch.put(i, projective));
          batch.drain((point, i) -> point.write(affine, i, Form.CANONICAL));
        });
  }

  void equal(ByteBuffer a, ByteBuffer b, ByteBuffer results) {
    loops.forEach(
        results.capacity(),
        Loops.LIGHT,
        () -> {
          IntPredicate sameX = sameQuotient(a, b, 0);
          IntPredicate sameY = sameQuotient(a, b, 1);
          return i -> results.put(i, (byte) (sameX.test(i) && sameY.test(i) ? 1 : 0));
        });
  }

  void precompute(MsmShape shape, ByteBuffer bases, ByteBuffer blocks) {
    int count = bases.capacity() / AFFINE.bytes();
    int shift = shape.blockShift(shape.precomputedWindow(count));
    blocks.put(0, bases, 0, bases.capacity());
    inBatches(
        count,
        (from, to, batch) -> {
          Affine base = new Affine();
          Sum sum = new Sum();
          for (int block = 1; block < shape.precomputed(); block++) {
            for (int i = block * count + from; i < block * count + to; i++) {
              batch.put(
                  i, sum.clear().add(base.read(blocks, i - count, shape.bases())).shift(shift));
            }
            batch.drain((point, i) -> point.write(blocks, i, shape.bases()));
          }
        });
  }

  /** Of a coordinate and Z. Both cross products are over R, so neither needs converting. */
  private static IntPredicate sameQuotient(ByteBuffer a, ByteBuffer b, int coordinate) {
    Residue left = BASE.zero();
    Residue right = BASE.zero();
    Residue z = BASE.zero();
    return i -> {
      left.load(a, 3 * i + coordinate).multiply(z.load(b, 3 * i + 2));
      right.load(b, 3 * i + coordinate).multiply(z.load(a, 3 * i + 2));
      return left.isEqualTo(right);
    };
  }

  private void inBatches(int count, BatchBody body) {
    loops.forEachRange(
        count,
        AffineBatch.SIZE,
        () -> {
          AffineBatch batch = new AffineBatch();
          return (from, to) -> body.accept(from, to, batch);
        });
  }
}
