package org.shardspark.internal.testing;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Packed traces as arrays that a test can change. */
public final class Traces {
  private Traces() {}

  /** By chip, in the trace's order. */
  public static Map<String, List<int[]>> columns(PackedTrace trace) {
    Map<String, List<int[]>> tables = new LinkedHashMap<>();
    Iterator<List<PackedColumn>> packed = trace.columns().iterator();
    for (PackedTable table : trace.tables()) {
      tables.put(table.chip(), packed.next().stream().map(Traces::cells).toList());
    }
    return tables;
  }

  /** A copy, with what {@code change} does to its {@link #columns}. */
  public static PackedTrace changed(PackedTrace trace, Consumer<Map<String, List<int[]>>> change) {
    Map<String, List<int[]>> tables = columns(trace);
    change.accept(tables);
    return TracePacker.pack(
        trace.publicValues(),
        tables.entrySet().stream()
            .map(table -> new TracePacker.Table(table.getKey(), table.getValue()))
            .toList());
  }

  /** The same for one chip's columns. */
  public static PackedTrace changed(PackedTrace trace, String chip, Consumer<List<int[]>> change) {
    return changed(trace, tables -> change.accept(Objects.requireNonNull(tables.get(chip))));
  }

  private static int[] cells(PackedColumn column) {
    int[] cells = new int[column.height()];
    column.read(0, cells.length, cells);
    return cells;
  }
}
