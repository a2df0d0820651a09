package org.shardspark.internal.cpu.merkle;

import java.util.Arrays;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;

/** Hashes with a field's own Poseidon2, a tile of nodes at a time. */
final class BatchHasher implements TreeHasher {
  private final Poseidon2Batch batch;

  BatchHasher(Field field) {
    this.batch = Poseidon2Batch.of(field);
  }

  @Override
  public void hashLeaves(CpuMatrix matrix, int logRowsPerLeaf, int firstLeaf, CpuMatrix level) {
    for (int first = 0; first < level.height(); first += Poseidon2Batch.SIZE) {
      int count = Tile.length(first, level.height());
      clear(count);
      absorb(matrix, logRowsPerLeaf, Poseidon2.RATE, firstLeaf + first, count);
      squeeze(level, first, count);
    }
  }

  /** Overwrites {@code left} with the parents. Digests have an array for each word. */
  void compress(double[][] left, double[][] right, int count) {
    for (int word = 0; word < Digest.LENGTH; word++) {
      System.arraycopy(left[word], 0, batch.word(word), 0, count);
      System.arraycopy(right[word], 0, batch.word(Digest.LENGTH + word), 0, count);
    }
    batch.permute(count);
    squeeze(left, count);
  }

  @Override
  public void compress(CpuMatrix children, int firstPair, CpuMatrix parents) {
    int count = Tile.length(firstPair, parents.height());
    absorb(children, 1, Poseidon2.WIDTH, firstPair, count);
    squeeze(parents, firstPair, count);
  }

  /**
   * For each of some groups of 2^logGroup rows, from the one of {@code firstRow} on, writes the
   * hash of its row at that place to {@code digests}.
   */
  void hashRows(CpuMatrix matrix, int logGroup, int firstRow, int count, double[][] digests) {
    clear(count);
    for (int column = 0; column < matrix.width(); column++) {
      int word = column % Poseidon2.RATE;
      matrix.cells().read(matrix.cell(firstRow, column), 1 << logGroup, batch.word(word), 0, count);
      if (word == Poseidon2.RATE - 1 || column == matrix.width() - 1) {
        batch.permute(count);
      }
    }
    squeeze(digests, count);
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

  private void squeeze(double[][] digests, int count) {
    for (int word = 0; word < Digest.LENGTH; word++) {
      System.arraycopy(batch.word(word), 0, digests[word], 0, count);
    }
  }

  private void clear(int count) {
    for (int word = 0; word < Poseidon2.WIDTH; word++) {
      Arrays.fill(batch.word(word), 0, count, 0);
    }
  }
}
