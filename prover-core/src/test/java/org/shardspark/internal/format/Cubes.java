package org.shardspark.internal.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.trace.PackedTrace;

/**
 * The stored batch and proofs of version 1, which share a folder. A row of chip Cube holds x, x²,
 * −x³ − p² and 0 for the public values p and p². The rows and the public values look up (x, x²) in
 * chip Square, for x below 13. Chip Idle holds fives.
 */
public final class Cubes {
  static final Path PATH =
      Path.of(System.getProperty("shardspark.root"), "prover-core/src/test/resources/cubes-v1");

  public static final Batch BATCH = Batch.open(new LocalFolder(PATH));
  public static final ProofFolder PROOFS = ProofFolder.open(new LocalFolder(PATH));
  public static final PackedTrace PREPROCESSED = BATCH.readPreprocessed(ByteBuffer::allocate);

  private static final int SQUARES = 13;

  /** A shard's public values and columns, which a test may spoil before it packs them. */
  public record Shard(List<Integer> publicValues, List<int[]> cube, List<int[]> square) {
    public PackedTrace pack() {
      return TracePacker.pack(
          publicValues,
          List.of(new TracePacker.Table("Cube", cube), new TracePacker.Table("Square", square)));
    }
  }

  private Cubes() {}

  public static Shard shard(int p, int... xs) {
    int[] uses = new int[SQUARES];
    IntStream.concat(IntStream.of(p), Arrays.stream(xs))
        .filter(x -> x < SQUARES)
        .forEach(x -> uses[x]++);
    return new Shard(
        Arrays.asList(p, p * p, 0),
        List.of(
            xs.clone(),
            Arrays.stream(xs).map(x -> x * x).toArray(),
            Arrays.stream(xs).map(x -> KOALA_BEAR.negate(x * x * x + p * p)).toArray(),
            new int[xs.length]),
        List.of(uses));
  }

  /** The stored shard 0. */
  public static Shard firstShard() {
    return shard(3, 1, 2, 3, 5, 8, 12, 2);
  }

  public static ShardProof proof(int shard) {
    return Batch.proof(PROOFS, shard);
  }

  public static ShardProof prove(PackedTrace shard) {
    try (CpuBackend backend = new CpuBackend(1);
        Prover prover = Prover.open(backend, BATCH.machine(), BATCH.key(), PREPROCESSED)) {
      return prover.prove(shard, ProofOptions.DEFAULT).proof();
    }
  }

  public static byte[] bytes(String name) {
    try {
      return Files.readAllBytes(PATH.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
