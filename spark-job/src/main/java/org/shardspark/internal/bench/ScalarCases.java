package org.shardspark.internal.bench;

import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.PoseidonConstants;
import org.shardspark.internal.grumpkin.Seeded;
import org.shardspark.internal.grumpkin.tree.PoseidonDigest;
import org.shardspark.internal.grumpkin.tree.StoredTree;
import org.shardspark.internal.grumpkin.tree.TreeBuilder;
import org.shardspark.internal.grumpkin.tree.TreePath;
import org.shardspark.internal.grumpkin.tree.TreeShape;

/**
 * Times operations on scalars on the device, and holds samples of each result to plain integers.
 */
final class ScalarCases {
  private static final long SEED = 3;
  private static final int SAMPLES = 256;
  private static final int PATHS = 16;

  private ScalarCases() {}

  static CurveCase.Result multiply(Rig rig, long count) {
    Memory a = rig.seeded(SCALAR, SEED, count);
    Memory b = rig.seeded(SCALAR, SEED + 1, count);
    Memory products = rig.allocate(SCALAR, count);
    double millis =
        rig.medianMillis(() -> rig.engine.combine(Engine.Operation.MULTIPLY, a, b, products));
    check(
        rig,
        products,
        i -> Seeded.scalar(SEED, i).multiply(Seeded.scalar(SEED + 1, i)).mod(Curve.SCALAR_MODULUS));
    return new CurveCase.Result(millis, "canonical scalars");
  }

  static CurveCase.Result poseidon(Rig rig, PoseidonConstants hash, long hashes) {
    int arity = hash.arity();
    Memory inputs = rig.seeded(SCALAR, SEED, hashes * arity);
    Memory digests = rig.allocate(SCALAR, hashes);
    double millis = rig.medianMillis(() -> rig.engine.poseidon(hash, inputs, digests));
    check(
        rig,
        digests,
        i ->
            PoseidonDigest.of(
                hash,
                LongStream.range(i * arity, (i + 1) * arity)
                    .mapToObj(input -> Seeded.scalar(SEED, input))
                    .toList()));
    return new CurveCase.Result(millis, "digests on the device");
  }

  static CurveCase.Result tree(Rig rig, PoseidonConstants hash, TreeShape shape) {
    Memory inputs = rig.seeded(SCALAR, SEED, shape.inputs());
    Memory rows = rig.allocate(SCALAR, shape.digests(shape.height()));
    StoredTree whole = new StoredTree(hash, shape, inputs, shape.height(), rows);
    ByteBuffer root = ByteBuffer.allocate(SCALAR.bytes());
    StoredTree top = new StoredTree(hash, shape, inputs, 1, new Memory.Host(root));
    try (TreeBuilder builder = new TreeBuilder(rig.engine)) {
      builder.build(whole);
      List<TreePath> paths =
          samples(PATHS, shape.inputs()).mapToObj(i -> TreePath.of(rig.engine, whole, i)).toList();
      double millis = rig.medianMillis(() -> builder.build(top));
      rig.check(
          paths.stream().allMatch(path -> path.leadsTo(FieldBytes.read(root, 0), hash, shape)));
      return new CurveCase.Result(millis, "the root alone, on the host");
    }
  }

  private static void check(Rig rig, Memory results, LongFunction<BigInteger> expected) {
    rig.check(
        samples(SAMPLES, results.count(SCALAR))
            .allMatch(i -> rig.scalar(results, i).equals(expected.apply(i))));
  }

  private static LongStream samples(int samples, long count) {
    return LongStream.concat(
        LongStream.of(0, count - 1), new SplittableRandom(SEED).longs(samples - 2, 0, count));
  }
}
