package org.shardspark.internal.cpu;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;

/**
 * A Merkle tree without its lowest levels, which would be nearly all of its size. An opening hashes
 * the small subtree around each leaf again.
 */
final class CpuTree implements MerkleTree {
  static final int DROPPED_LEVELS = 5;

  private final Field field;
  private final int logRowsPerLeaf;
  private final int logLeaves;
  private final int dropped;
  private final Digest root;

  /** From the lowest that is kept up to the root. */
  private final List<CpuMatrix> levels;

  /** The levels of a run of leaves, from the leaves' hashes up to the lowest level that is kept. */
  private final class Subtrees {
    private final TreeHasher hasher = new TreeHasher(field);
    private final List<CpuMatrix> lowLevels;

    Subtrees(int logCount) {
      lowLevels = newLevels(logCount + dropped, logCount);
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

  CpuTree(Workers workers, CpuMatrix matrix, int logRowsPerLeaf) {
    this.field = matrix.field();
    this.logRowsPerLeaf = logRowsPerLeaf;
    this.logLeaves = matrix.logHeight() - logRowsPerLeaf;
    this.dropped = Math.min(DROPPED_LEVELS, logLeaves);
    this.levels = newLevels(logLeaves - dropped, 0);
    hashLowest(workers, matrix, levels.get(0));
    for (int level = 1; level < levels.size(); level++) {
      compress(workers, levels.get(level - 1), levels.get(level));
    }
    this.root = digest(levels.get(levels.size() - 1), 0);
  }

  @Override
  public Digest root() {
    return root;
  }

  MerkleOpening open(Workers workers, CpuMatrix matrix, int[] leaves) {
    int[][] paths = new int[leaves.length][];
    workers.forEach(
        leaves.length,
        () -> {
          Subtrees subtree = new Subtrees(0);
          return query -> paths[query] = path(subtree, matrix, leaves[query]);
        });
    List<int[]> values =
        Arrays.stream(leaves).mapToObj(leaf -> rows(matrix, leaf, logRowsPerLeaf)).toList();
    return new MerkleOpening(
        root, logLeaves, matrix.width() << logRowsPerLeaf, values, List.of(paths));
  }

  @Override
  public void close() {
    levels.forEach(CpuMatrix::close);
  }

  private void hashLowest(Workers workers, CpuMatrix matrix, CpuMatrix lowest) {
    int logRun = Math.min(Tile.LOG_SIZE, lowest.logHeight());
    workers.forEach(
        lowest.height() >> logRun,
        () -> {
          Subtrees subtrees = new Subtrees(logRun);
          Tile words = new Tile(field);
          return run -> {
            CpuMatrix roots = subtrees.hash(matrix, run << logRun);
            for (int word = 0; word < Digest.LENGTH; word++) {
              words.load(roots.column(word), 0).store(lowest.column(word), run << logRun);
            }
          };
        });
  }

  private void compress(Workers workers, CpuMatrix children, CpuMatrix parents) {
    workers.forEachTile(
        parents.height(),
        () -> {
          TreeHasher hasher = new TreeHasher(field);
          return first -> hasher.compress(children, first, parents);
        });
  }

  private int[] path(Subtrees subtree, CpuMatrix matrix, int leaf) {
    subtree.hash(matrix, leaf >> dropped);
    int[] path = new int[logLeaves * Digest.LENGTH];
    for (int level = 0; level < logLeaves; level++) {
      CpuMatrix nodes =
          level < dropped ? subtree.lowLevels.get(level) : levels.get(level - dropped);
      digest(nodes, ((leaf >> level) ^ 1) & (nodes.height() - 1))
          .write(path, level * Digest.LENGTH);
    }
    return path;
  }

  private List<CpuMatrix> newLevels(int logLowest, int logHighest) {
    return IntStream.rangeClosed(0, logLowest - logHighest)
        .mapToObj(level -> new CpuMatrix(field, logLowest - level, Digest.LENGTH))
        .toList();
  }

  private static Digest digest(CpuMatrix level, int node) {
    return Digest.read(rows(level, node, 0), 0);
  }

  /** The cells of a group of 2^logRows rows, row after row. */
  private static int[] rows(CpuMatrix matrix, int group, int logRows) {
    int[] cells = new int[matrix.width() << logRows];
    Arrays.setAll(
        cells, i -> matrix.get((group << logRows) + i / matrix.width(), i % matrix.width()));
    return cells;
  }
}
