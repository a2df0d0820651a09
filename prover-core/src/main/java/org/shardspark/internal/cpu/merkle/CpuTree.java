package org.shardspark.internal.cpu.merkle;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/**
 * A Merkle tree without its lowest levels, which would be nearly all of its size. An opening hashes
 * the small subtree around each leaf again.
 */
final class CpuTree implements OpenableTree {
  private static final int DROPPED_LEVELS = 5;

  /** A level of so few nodes is always kept: each query would hash it again to save 32 KiB. */
  private static final int LOG_SMALL_LEVEL = 10;

  private final Hashing hashing;
  private final int logRowsPerLeaf;
  private final int logLeaves;
  private final int dropped;

  /** From the lowest that is kept up to the root. */
  private final Levels levels;

  /** The levels of a run of leaves, from the leaves' hashes up to the lowest level that is kept. */
  private final class Subtrees {
    private final TreeHasher hasher = TreeHasher.of(hashing);
    private final Levels lowLevels;

    Subtrees(int logCount) {
      lowLevels = new Levels(hashing, logCount + dropped, logCount);
    }

    /** Returns the roots of the subtrees from {@code firstSubtree} on. */
    CpuMatrix hash(CpuMatrix matrix, int firstSubtree) {
      hasher.hashLeaves(matrix, logRowsPerLeaf, firstSubtree << dropped, lowLevels.get(0));
      for (int level = 1; level <= dropped; level++) {
        CpuMatrix parents = lowLevels.get(level);
        for (int first = 0; first < parents.height(); first += Tile.SIZE) {
          hasher.compress(lowLevels.get(level - 1), first, parents);
        }
      }
      return lowLevels.get(dropped);
    }
  }

  CpuTree(Workers workers, Hashing hashing, CpuMatrix matrix, int logRowsPerLeaf) {
    this.hashing = hashing;
    this.logRowsPerLeaf = logRowsPerLeaf;
    this.logLeaves = matrix.logHeight() - logRowsPerLeaf;
    this.dropped = Math.min(DROPPED_LEVELS, Math.max(0, logLeaves - LOG_SMALL_LEVEL));
    this.levels = new Levels(hashing, logLeaves - dropped, 0);
    hashLowest(workers, matrix, levels.get(0));
    levels.fill(workers);
  }

  @Override
  public Digest root() {
    return levels.root();
  }

  @Override
  public MerkleOpening open(Workers workers, CpuMatrix matrix, int[] leaves) {
    int[][] paths = new int[leaves.length][];
    workers.forEach(
        leaves.length,
        () -> {
          Subtrees subtree = new Subtrees(0);
          return query -> paths[query] = path(subtree, matrix, leaves[query]);
        });
    List<int[]> values =
        Arrays.stream(leaves).mapToObj(leaf -> matrix.rows(leaf, logRowsPerLeaf)).toList();
    return new MerkleOpening(
        root(), logLeaves, matrix.width() << logRowsPerLeaf, values, List.of(paths));
  }

  @Override
  public void close() {
    levels.close();
  }

  private void hashLowest(Workers workers, CpuMatrix matrix, CpuMatrix lowest) {
    int logRun = Math.min(Tile.LOG_SIZE, lowest.logHeight());
    workers.forEach(
        lowest.height() >> logRun,
        () -> {
          Subtrees subtrees = new Subtrees(logRun);
          return run -> {
            CpuMatrix roots = subtrees.hash(matrix, run << logRun);
            for (int word = 0; word < Digest.LENGTH; word++) {
              lowest
                  .cells()
                  .copy(
                      lowest.cell(run << logRun, word),
                      roots.cells(),
                      roots.cell(0, word),
                      roots.height());
            }
          };
        });
  }

  private int[] path(Subtrees subtree, CpuMatrix matrix, int leaf) {
    int[] path = new int[logLeaves * Digest.LENGTH];
    if (dropped > 0) {
      subtree.hash(matrix, leaf >> dropped);
      subtree.lowLevels.writePath(leaf, path, 0);
    }
    levels.writePath(leaf >> dropped, path, dropped * Digest.LENGTH);
    return path;
  }
}
