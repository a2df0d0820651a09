package org.shardspark.internal.gpu.merkle;

import static org.shardspark.internal.gpu.merkle.HashKernels.THREADS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.merkle.HashKernels.Leaves;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/** A Merkle tree as a heap of digests: the root is node 1, and the leaves are the upper half. */
final class GpuTree implements MerkleTree {
  private static final Kernel<OpenLeaves> OPEN_LEAVES =
      new Kernel<>("merkle", "open_leaves", OpenLeaves.class);

  @Mirrors("sizeof(Digest)")
  private static final int DIGEST_BYTES = Digest.LENGTH * Integer.BYTES;

  /** Climbing several levels in one launch idles most threads, so it waits for a narrow level. */
  private static final int LOG_NARROW_LEVEL = 15;

  private record OpenLeaves(
      Leaves leaves,
      Pointer tree,
      Pointer queries,
      boolean cosets,
      boolean plainNodes,
      Pointer openings) {}

  private final Gpu gpu;
  private final HashKernels kernels;
  private final Buffer nodes;
  private final int logRowsPerLeaf;
  private final int logLeaves;
  private final boolean cosets;
  private @Nullable Digest root;

  /** With {@code cosets}, the tree is that of {@link MerkleOperations#hashCosets}. */
  GpuTree(Gpu gpu, Hashing hashing, GpuMatrix matrix, int logRowsPerLeaf, boolean cosets) {
    this.cosets = cosets;
    this.gpu = gpu;
    this.kernels = HashKernels.of(gpu, hashing);
    this.logRowsPerLeaf = logRowsPerLeaf;
    this.logLeaves = matrix.logHeight() - logRowsPerLeaf;
    this.nodes = gpu.arena().allocateLasting((2L * DIGEST_BYTES) << logLeaves);
    if (cosets) {
      hashLayer(0, () -> new FieldKernels(gpu).hashCosets(leaves(matrix), nodes));
    } else {
      hashLayer(
          0,
          () -> kernels.hashLeaves(Grid.covering(1 << logLeaves, THREADS), leaves(matrix), nodes));
    }
    for (int logCount = logLeaves - 1; logCount >= 0; ) {
      int levels =
          logCount > LOG_NARROW_LEVEL ? 1 : 1 + Math.min(logCount, Bits.logCeiling(THREADS));
      int count = 1 << logCount;
      hashLayer(
          logLeaves - logCount,
          () -> kernels.hashLevels(Grid.covering(count, THREADS), nodes, count, levels));
      logCount -= levels;
    }
  }

  @Override
  public Digest root() {
    if (root == null) {
      long address = nodes.address() + DIGEST_BYTES;
      int[] words =
          kernels.hasPlainNodes()
              ? gpu.queue().read(address, Digest.LENGTH)
              : gpu.readCells(address, Digest.LENGTH);
      root = Digest.read(words, 0);
    }
    return root;
  }

  /** {@code reader} need not be the proof that built the tree. */
  MerkleOpening open(Gpu reader, GpuMatrix matrix, int[] queries) {
    int leafWidth = matrix.width() << logRowsPerLeaf;
    int stride = leafWidth + Digest.LENGTH * logLeaves;
    int[] words;
    try (Buffer indices = reader.upload(new Words().u32s(queries));
        Buffer openings = reader.arena().allocate((long) queries.length * stride * Integer.BYTES)) {
      reader.launch(
          OPEN_LEAVES,
          Grid.of(queries.length, Gpu.THREADS),
          new OpenLeaves(
              leaves(matrix), nodes, indices, cosets, kernels.hasPlainNodes(), openings));
      words = reader.queue().read(openings.address(), queries.length * stride);
    }
    List<int[]> leaves = new ArrayList<>();
    List<int[]> paths = new ArrayList<>();
    for (int query = 0; query < queries.length; query++) {
      int pathStart = query * stride + leafWidth;
      leaves.add(Arrays.copyOfRange(words, query * stride, pathStart));
      paths.add(Arrays.copyOfRange(words, pathStart, (query + 1) * stride));
    }
    return new MerkleOpening(root(), logLeaves, leafWidth, leaves, paths);
  }

  @Override
  public void close() {
    nodes.close();
  }

  private static void hashLayer(int layer, Runnable launch) {
    try {
      launch.run();
    } catch (DeviceException e) {
      throw e.in("Merkle layer " + layer);
    }
  }

  private Leaves leaves(GpuMatrix matrix) {
    return new Leaves(matrix.buffer(), matrix.logHeight(), matrix.width(), logRowsPerLeaf);
  }
}
