package org.shardspark.internal.cpu;

import java.util.Arrays;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;

/**
 * Hashes runs of a tree's nodes, for one thread. A level of a tree is a matrix with a digest in
 * each row.
 */
final class TreeHasher {
  private final Poseidon2Batch batch;

  TreeHasher(Field field) {
    this.batch = Poseidon2Batch.of(field);
  }

  /** Fills {@code level} with the hashes of the leaves from {@code firstLeaf} on. */
  void hashLeaves(CpuMatrix matrix, int logRowsPerLeaf, int firstLeaf, CpuMatrix level) {
    for (int first = 0; first < level.height(); first += Poseidon2Batch.SIZE) {
      int count = Tile.length(first, level.height());
      for (int word = 0; word < Poseidon2.WIDTH; word++) {
        Arrays.fill(batch.word(word), 0, count, 0);
      }
      absorb(matrix, logRowsPerLeaf, Poseidon2.RATE, firstLeaf + first, count);
      squeeze(level, first, count);
    }
  }

  /** Writes the parents of a tile of pairs of {@code children}. */
  void compress(CpuMatrix children, int firstPair, CpuMatrix parents) {
    int count = Tile.length(firstPair, parents.height());
    absorb(children, 1, Poseidon2.WIDTH, firstPair, count);
    squeeze(parents, firstPair, count);
  }

  private void absorb(CpuMatrix matrix, int logRowsPerLeaf, int rate, int firstLeaf, int count) {
    int rows = 1 << logRowsPerLeaf;
    int filled = 0;
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < matrix.width(); column++) {
        long first = matrix.cell(firstLeaf * rows + row, column);
        matrix.cells().read(first, rows, batch.word(filled++), 0, count);
        if (filled == rate) {
          batch.permute(count);
          filled = 0;
        }
      }
    }
    if (filled > 0) {
      batch.permute(count);
    }
  }

  private void squeeze(CpuMatrix level, int first, int count) {
    for (int word = 0; word < Digest.LENGTH; word++) {
      level.cells().write(level.cell(first, word), batch.word(word), 0, count);
    }
  }
}
