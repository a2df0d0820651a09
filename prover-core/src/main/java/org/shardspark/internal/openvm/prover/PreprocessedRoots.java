package org.shardspark.internal.openvm.prover;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Makes the commitments of a new key. */
public final class PreprocessedRoots {
  private PreprocessedRoots() {}

  /** By chip, in the order of the tables. No column is cached, so each table has one root. */
  public static Map<String, VerifyingKey.Fixed> commit(
      Backend backend, Parameters parameters, PackedTrace columns) {
    Code code = new Code(parameters);
    Map<String, VerifyingKey.Fixed> fixed = new LinkedHashMap<>();
    for (int t = 0; t < columns.tables().size(); t++) {
      PackedTable table = columns.tables().get(t);
      int logHeight = Bits.logCeiling(table.height());
      long bytes = MemoryEstimate.ofCommitting(parameters, table.width(), logHeight);
      try (Workspace workspace = backend.openResident(BABY_BEAR, bytes)) {
        Matrix stacked = code.stack(workspace, columns.slice(t, 0, table.width()));
        Digest root = new Committed(workspace, code, stacked).root();
        fixed.put(table.chip(), new VerifyingKey.Fixed(logHeight, List.of(root)));
      }
    }
    return fixed;
  }
}
