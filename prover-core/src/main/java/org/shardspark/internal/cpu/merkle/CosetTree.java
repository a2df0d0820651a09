package org.shardspark.internal.cpu.merkle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;

/**
 * The tree of {@link MerkleOperations#hashCosets}. In a bit-reversed codeword a leaf's rows are
 * consecutive: row t of leaf i is row reverse(t) of group reverse(i).
 */
final class CosetTree implements OpenableTree {
  private final int logCoset;
  private final int logLeaves;
  private final Levels levels;

  /** One thread's hashing of a tile of groups. */
  private final class Groups {
    private final CpuMatrix codeword;
    private final BatchHasher hasher;

    /** For each depth of a leaf's own tree, a digest for each group. */
    private final double[][][] stack = new double[logCoset + 1][Digest.LENGTH][Tile.SIZE];

    Groups(CpuMatrix codeword) {
      this.codeword = codeword;
      this.hasher = new BatchHasher(codeword.field());
    }

    void hash(int firstGroup) {
      CpuMatrix leaves = levels.get(0);
      int count = Tile.length(firstGroup, leaves.height());
      for (int t = 0, depth = 0; t < 1 << logCoset; t++, depth++) {
        int row = (firstGroup << logCoset) + Bits.reverse(t, logCoset);
        hasher.hashRows(codeword, logCoset, row, count, stack[depth]);
        for (int finished = t; finished % 2 != 0; finished /= 2, depth--) {
          hasher.compress(stack[depth - 1], stack[depth], count);
        }
      }
      Cells cells = leaves.cells();
      for (int i = 0; i < count * Digest.LENGTH; i++) {
        int leaf = Bits.reverse(firstGroup + i % count, logLeaves);
        cells.set(leaves.cell(leaf, i / count), cells.canonical(stack[0][i / count][i % count]));
      }
    }
  }

  CosetTree(Workers workers, CpuMatrix codeword, int logCoset) {
    this.logCoset = logCoset;
    this.logLeaves = codeword.logHeight() - logCoset;
    this.levels = new Levels(Poseidon2.of(codeword.field()), logLeaves, 0);
    workers.forEachTile(1 << logLeaves, () -> new Groups(codeword)::hash);
    levels.fill(workers);
  }

  @Override
  public Digest root() {
    return levels.root();
  }

  @Override
  public MerkleOpening open(Workers workers, CpuMatrix codeword, int[] leaves) {
    int width = codeword.width();
    List<int[]> values = new ArrayList<>();
    List<int[]> paths = new ArrayList<>();
    for (int leaf : leaves) {
      int[] cells = new int[width << logCoset];
      Arrays.setAll(
          cells,
          i ->
              codeword.get(
                  Bits.reverse(leaf + ((i / width) << logLeaves), codeword.logHeight()),
                  i % width));
      int[] path = new int[logLeaves * Digest.LENGTH];
      levels.writePath(leaf, path, 0);
      values.add(cells);
      paths.add(path);
    }
    return new MerkleOpening(root(), logLeaves, width << logCoset, values, paths);
  }

  @Override
  public void close() {
    levels.close();
  }
}
