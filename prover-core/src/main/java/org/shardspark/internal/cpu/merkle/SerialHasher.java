package org.shardspark.internal.cpu.merkle;

import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/** Hashes one node at a time, for a permutation whose lanes fit no vector. */
record SerialHasher(Hashing hashing) implements TreeHasher {
  @Override
  public void hashLeaves(CpuMatrix matrix, int logRowsPerLeaf, int firstLeaf, CpuMatrix level) {
    for (int leaf = 0; leaf < level.height(); leaf++) {
      write(hashing.hash(matrix.rows(firstLeaf + leaf, logRowsPerLeaf)), level, leaf);
    }
  }

  @Override
  public void compress(CpuMatrix children, int firstPair, CpuMatrix parents) {
    int end = firstPair + Tile.length(firstPair, parents.height());
    for (int pair = firstPair; pair < end; pair++) {
      int[] words = children.rows(pair, 1);
      write(
          hashing.compress(Digest.read(words, 0), Digest.read(words, Digest.LENGTH)),
          parents,
          pair);
    }
  }

  private static void write(Digest digest, CpuMatrix level, int node) {
    for (int word = 0; word < Digest.LENGTH; word++) {
      level.cells().set(level.cell(node, word), digest.word(word));
    }
  }
}
