package org.shardspark.internal.cpu.merkle;

import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;

/**
 * Hashes runs of a tree's nodes, for one thread. A level of a tree is a matrix with the words of a
 * digest in each row.
 */
interface TreeHasher {
  static TreeHasher of(Hashing hashing) {
    return hashing instanceof Poseidon2
        ? new BatchHasher(hashing.field())
        : new SerialHasher(hashing);
  }

  /** Fills {@code level} with the hashes of the leaves from {@code firstLeaf} on. */
  void hashLeaves(CpuMatrix matrix, int logRowsPerLeaf, int firstLeaf, CpuMatrix level);

  /** Writes the parents of a tile of pairs of {@code children}. */
  void compress(CpuMatrix children, int firstPair, CpuMatrix parents);
}
