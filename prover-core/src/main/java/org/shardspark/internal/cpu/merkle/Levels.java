package org.shardspark.internal.cpu.merkle;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/** Consecutive levels of a Merkle tree, the lowest first. Each has a digest in each row. */
final class Levels implements Resource {
  private final Hashing hashing;
  private final List<CpuMatrix> levels;

  Levels(Hashing hashing, int logLowest, int logHighest) {
    this.hashing = hashing;
    this.levels =
        IntStream.rangeClosed(0, logLowest - logHighest)
            .mapToObj(level -> new CpuMatrix(hashing.field(), logLowest - level, Digest.LENGTH))
            .toList();
  }

  CpuMatrix get(int level) {
    return levels.get(level);
  }

  /** Hashes the others from the lowest. */
  void fill(Workers workers) {
    for (int level = 1; level < levels.size(); level++) {
      CpuMatrix children = levels.get(level - 1);
      CpuMatrix parents = levels.get(level);
      workers.forEachTile(
          parents.height(),
          () -> {
            TreeHasher hasher = TreeHasher.of(hashing);
            return first -> hasher.compress(children, first, parents);
          });
    }
  }

  /** For levels that end in one node. */
  Digest root() {
    return Digest.read(levels.get(levels.size() - 1).rows(0, 0), 0);
  }

  /** The siblings on the way up from a node of the lowest level, modulo that level's size. */
  void writePath(int node, int[] path, int offset) {
    for (int i = 0; i < (levels.size() - 1) * Digest.LENGTH; i++) {
      CpuMatrix level = levels.get(i / Digest.LENGTH);
      int sibling = (node >> (i / Digest.LENGTH) ^ 1) & (level.height() - 1);
      path[offset + i] = level.get(sibling, i % Digest.LENGTH);
    }
  }

  @Override
  public void close() {
    levels.forEach(CpuMatrix::close);
  }
}
