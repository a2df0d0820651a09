package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.cpu.Loops.ceilingOf;

import java.nio.ByteBuffer;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.MsmShape;

/** Cuts some MSMs into parts for the threads, and adds up the parts of each. */
record Msm(MsmShape shape, ByteBuffer scalars, ByteBuffer bases, ByteBuffer results) {
  /** A thread takes 40 bytes for each term, and 8 more for each further block of bases. */
  private static final int MOST_TERMS = 1 << 18;

  /** With fewer, a part's own doublings would outweigh its additions. */
  private static final int LEAST_TERMS = 1 << 5;

  void run(Loops loops) {
    AffineBatch batch = new AffineBatch();
    for (int first = 0; first < msms(); first += AffineBatch.SIZE) {
      int count = Math.min(AffineBatch.SIZE, msms() - first);
      int parts = parts(ceilingOf(loops.threads(), count));
      Sum[] sums = sumParts(loops, first, count, parts);
      for (int msm = 0; msm < count; msm++) {
        Sum total = new Sum();
        for (int part = 0; part < parts; part++) {
          total.add(sums[msm * parts + part]);
        }
        batch.put(first + msm, total);
      }
      batch.drain((point, i) -> point.writeProjective(results, i, Moduli.BASE.one));
    }
  }

  int blockBases() {
    return bases.capacity() / Element.AFFINE.bytes() / shape.precomputed();
  }

  private int parts(int threadsForEach) {
    int rounds = ceilingOf(ceilingOf(terms(), MOST_TERMS), threadsForEach);
    return Math.min(rounds * threadsForEach, ceilingOf(terms(), LEAST_TERMS));
  }

  private Sum[] sumParts(Loops loops, int firstMsm, int count, int parts) {
    Sum[] sums = new Sum[count * parts];
    boolean shared = blockBases() == terms();
    loops.forEach(
        sums.length,
        1,
        () -> {
          Pippenger pippenger = new Pippenger(this, ceilingOf(terms(), parts));
          return task -> {
            int from = (int) ((long) terms() * (task % parts) / parts);
            int to = (int) (terms() * (task % parts + 1L) / parts);
            int scalar = (firstMsm + task / parts) * terms() + from;
            sums[task] = pippenger.sum(scalar, shared ? from : scalar, to - from);
          };
        });
    return sums;
  }

  private int msms() {
    return results.capacity() / Element.PROJECTIVE.bytes();
  }

  private int terms() {
    return scalars.capacity() / Element.SCALAR.bytes() / msms();
  }
}
