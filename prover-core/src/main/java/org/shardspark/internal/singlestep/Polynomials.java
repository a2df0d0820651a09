package org.shardspark.internal.singlestep;

import java.io.Serializable;
import java.util.List;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.prover.Sizes;

/** Columns of canonical coefficients, lowest first, whose height is a power of two. */
public record Polynomials(Field field, List<int[]> columns, int logBlowup) implements Serializable {
  /** Column after column, on shift·⟨ω⟩ in natural order. */
  public int[] evaluate(Backend backend, int shift) {
    try (Workspace workspace = open(backend)) {
      return workspace.rows().download(dft(workspace, shift, Order.NATURAL));
    }
  }

  public Digest commit(Backend backend) {
    try (Workspace workspace = open(backend)) {
      return workspace
          .merkle()
          .hashTree(Poseidon2.of(field), dft(workspace, 1, Order.BIT_REVERSED), 0)
          .root();
    }
  }

  private Matrix dft(Workspace workspace, int shift, Order order) {
    Matrix coefficients =
        workspace
            .rows()
            .unpack(
                TracePacker.pack(List.of(), List.of(new TracePacker.Table("", columns))),
                Bits.logCeiling(columns.get(0).length),
                0);
    return workspace.dft().forward(coefficients, logBlowup, shift, order);
  }

  /** The cells packed and unpacked, the codeword in either order, and its tree. */
  private Workspace open(Backend backend) {
    long rows = (long) columns.get(0).length << logBlowup;
    long bytes = rows * (4 * Sizes.CELL * columns.size() + Sizes.TREE_PER_LEAF);
    return backend.open(field, Footprint.of(Sizes.SMALL_BUFFERS + bytes));
  }
}
