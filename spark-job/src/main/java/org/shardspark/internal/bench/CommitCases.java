package org.shardspark.internal.bench;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.nio.LongBuffer;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Times the two halves of a full shard's commitment, on pseudo-random cells. */
record CommitCases(double dftMillis, double merkleMillis) {
  private static final int LOG_HEIGHT = 21;
  private static final int WIDTH = 192;
  private static final int LOG_BLOWUP = 2;

  /** The most bits whose every value is in the field. */
  private static final int CELL_BITS = 30;

  static final long CELLS = (long) WIDTH << LOG_HEIGHT;
  static final long CODEWORD_CELLS = CELLS << LOG_BLOWUP;

  static CommitCases measure(Backend backend, Repetition repetition) {
    // The cells and their codeword, and less than the cells again for the tree.
    long bytes = (2 + (1 << LOG_BLOWUP)) * CELLS * Integer.BYTES;
    try (Workspace workspace = backend.open(KOALA_BEAR, Footprint.of(bytes))) {
      Matrix cells = randomCells(backend, workspace);
      double dft =
          repetition.medianMillis(
              () -> {
                encode(workspace, cells).close();
                workspace.finish();
              });
      Matrix codeword = encode(workspace, cells);
      double merkle =
          repetition.medianMillis(
              () -> {
                try (MerkleTree tree =
                    workspace.merkle().hashTree(Poseidon2.of(KOALA_BEAR), codeword, 0)) {
                  tree.root();
                }
              });
      return new CommitCases(dft, merkle);
    }
  }

  private static Matrix encode(Workspace workspace, Matrix cells) {
    return workspace.dft().forward(cells, LOG_BLOWUP, 1, Order.BIT_REVERSED);
  }

  private static Matrix randomCells(Backend backend, Workspace workspace) {
    PackedTable table =
        new PackedTable("Random", 1 << LOG_HEIGHT, Collections.nCopies(WIDTH, CELL_BITS));
    try (HostBuffer body = backend.allocateHost(Math.toIntExact(table.words() * Integer.BYTES))) {
      LongBuffer words = body.bytes().asLongBuffer();
      new SplittableRandom(0).longs(words.capacity()).forEach(words::put);
      return workspace
          .rows()
          .unpack(new PackedTrace(List.of(), List.of(table), body.bytes()), LOG_HEIGHT, 0);
    }
  }
}
