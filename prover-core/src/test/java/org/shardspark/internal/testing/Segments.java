package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** The repository's batches of OpenVM. */
public final class Segments {
  private static final Path ROOT = Path.of(System.getProperty("shardspark.root"));

  /**
   * OpenVM's test mixture at toy parameters, in version 1 of the formats, with OpenVM's proof in
   * the same folder. Its twelve chips have public values, lookups, and cached and preprocessed
   * columns.
   */
  public static final Path MIXTURE = ROOT.resolve("prover-core/src/test/resources/mixture-v1");

  /** One whole run on OpenVM's RV32IM machine. */
  public static final Path EXAMPLE = ROOT.resolve("examples/openvm");

  private Segments() {}

  /** A copy of a trace with one cell increased by one. */
  public static PackedTrace spoil(PackedTrace trace, String chip, int row, int column) {
    List<TracePacker.Table> tables = new ArrayList<>();
    Iterator<List<PackedColumn>> packed = trace.columns().iterator();
    for (PackedTable table : trace.tables()) {
      List<int[]> columns = packed.next().stream().map(Segments::cells).toList();
      if (table.chip().equals(chip)) {
        columns.get(column)[row] = BABY_BEAR.add(columns.get(column)[row], 1);
      }
      tables.add(new TracePacker.Table(table.chip(), columns));
    }
    return TracePacker.pack(trace.publicValues(), tables);
  }

  private static int[] cells(PackedColumn column) {
    int[] cells = new int[column.height()];
    column.read(0, cells.length, cells);
    return cells;
  }
}
