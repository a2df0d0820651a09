package org.shardspark.internal.gpu.merkle;

import static org.shardspark.internal.gpu.merkle.HashKernels.THREADS;

import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.merkle.HashKernels.Leaves;
import org.shardspark.internal.hash.Digest;

/**
 * A Merkle tree's digests: the root is node 1, and the 2^logLeaves lowest nodes are the upper half.
 */
record Heap(Buffer nodes, int logLeaves) implements Resource {
  @Mirrors("sizeof(Digest)")
  static final int DIGEST_BYTES = Digest.LENGTH * Integer.BYTES;

  /** Climbing several levels in one launch idles most threads, so it waits for a narrow level. */
  private static final int LOG_NARROW_LEVEL = 15;

  static long bytes(int logLeaves) {
    return (2L * DIGEST_BYTES) << logLeaves;
  }

  /** Hashes a matrix's leaves, which are the {@code part}-th so many of this tree's. */
  void hashLeaves(HashKernels kernels, Leaves leaves, int part) {
    int count = 1 << (leaves.logHeight() - leaves.logRowsPerLeaf());
    // The kernel takes them for all the leaves of a smaller heap.
    Pointer smaller = nodes.plus(DIGEST_BYTES * ((1L << logLeaves) + (part - 1L) * count));
    hashLayer(0, () -> kernels.hashLeaves(Grid.covering(count, THREADS), leaves, smaller));
  }

  /** Hashes so many levels above the leaves. */
  void climb(HashKernels kernels, int height) {
    for (int done = 0; done < height; ) {
      int logCount = logLeaves - 1 - done;
      int levels =
          logCount > LOG_NARROW_LEVEL ? 1 : Math.min(height - done, 1 + Bits.logCeiling(THREADS));
      int count = 1 << logCount;
      hashLayer(
          done + 1, () -> kernels.hashLevels(Grid.covering(count, THREADS), nodes, count, levels));
      done += levels;
    }
  }

  /** A lasting copy without the lowest levels, in that proof's memory. */
  Heap top(Gpu gpu, int dropped) {
    Buffer copy = gpu.arena().allocateLasting(bytes(logLeaves - dropped));
    gpu.queue().copy(nodes.address(), copy.address(), copy.bytes());
    return new Heap(copy, logLeaves - dropped);
  }

  @Override
  public void close() {
    nodes.close();
  }

  static void hashLayer(int layer, Runnable launch) {
    try {
      launch.run();
    } catch (DeviceException e) {
      throw e.in("Merkle layer " + layer);
    }
  }
}
