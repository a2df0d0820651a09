package org.shardspark.internal.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.ColumnView;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.rows.StackedColumn;
import org.shardspark.internal.backend.scan.ScannedTable;
import org.shardspark.internal.backend.zerocheck.ViewedTable;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.prover.Sizes;
import org.shardspark.internal.trace.HostColumn;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Stacked;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** A shard's tables on a device, for as long as the workspace is open. */
final class DeviceTables {
  /** The columns lie end to end, so this only rounds up their sum. */
  private static final int LOG_STACKED = 10;

  private static final PackedTrace ONE_CELL =
      TracePacker.pack(List.of(), List.of(new TracePacker.Table("", List.of(new int[] {1}))));

  private final Workspace workspace;
  private final List<Table> tables;
  private final List<List<ColumnView>> columns = new ArrayList<>();
  private final Map<String, List<HostColumn>> hostColumns = new HashMap<>();

  /** {@code witnesses} are the shard's, and then the preprocessed columns. */
  DeviceTables(
      Workspace workspace, List<Table> tables, List<Witness> witnesses, List<Stacked> stacked) {
    this.workspace = workspace;
    this.tables = tables;
    Map<String, List<ColumnView>> own = new HashMap<>();
    for (int i = 0; i < witnesses.size(); i++) {
      addColumns(witnesses.get(i), stacked.get(i).matrix(), own);
    }
    Matrix selector = ONE_CELL.stack(workspace.rows(), logSelectorRows(tables), 0).matrix();
    for (Table table : tables) {
      ColumnView firstRow = new ColumnView(selector, 0, Bits.logCeiling(table.height()), 0);
      List<ColumnView> stored = own.get(table.chip().name());
      // A table's height is that of its first column, so even the public values get one.
      columns.add(stored == null ? List.of(firstRow) : table.lowered().columns(stored, firstRow));
    }
  }

  static List<Stacked> stack(Workspace workspace, List<Witness> witnesses) {
    return witnesses.stream().map(each -> each.stack(workspace.rows(), LOG_STACKED, 0)).toList();
  }

  /** Of all columns, but not of what their witnesses stage. */
  static long bytes(List<Table> tables, List<Witness> witnesses) {
    long cells =
        witnesses.stream()
            .flatMap(witness -> witness.tables().stream())
            .mapToLong(TableShape::cells)
            .sum();
    long derived =
        tables.stream().mapToLong(t -> (long) t.height() * t.lowered().derivedColumns()).sum();
    long padding = (long) witnesses.size() << LOG_STACKED;
    return Sizes.CELL * (cells + derived + padding + (1L << logSelectorRows(tables)));
  }

  HostRows hostRows() {
    return new HostRows(hostColumns);
  }

  List<ScannedTable> forConstraints() {
    return IntStream.range(0, tables.size()).mapToObj(t -> scanned(t, columns.get(t))).toList();
  }

  /** Computes the derived columns. */
  List<ScannedTable> forLookups() {
    return IntStream.range(0, tables.size()).mapToObj(t -> scanned(t, withDerived(t))).toList();
  }

  private ScannedTable scanned(int index, List<ColumnView> views) {
    Table table = tables.get(index);
    return new ScannedTable(
        table.lowered().constraints(), table.height(), views, table.member().publicValues());
  }

  /** Only a table whose height is a power of two has derived columns. */
  private List<ColumnView> withDerived(int index) {
    Table table = tables.get(index);
    List<ColumnView> views = new ArrayList<>(columns.get(index).subList(0, table.chip().width()));
    if (table.lowered().derivedColumns() > 0) {
      ViewedTable deriving = new ViewedTable(table.lowered().derived(), columns.get(index));
      List<Matrix> derived =
          workspace
              .zerocheck()
              .evaluateConstraints(List.of(deriving), table.member().publicValues());
      views.addAll(ColumnView.of(derived.get(0)));
    }
    return views;
  }

  private void addColumns(Witness witness, Matrix matrix, Map<String, List<ColumnView>> byChip) {
    Iterator<List<HostColumn>> readable =
        StackedColumn.readable(witness, workspace.rows(), matrix, 0).iterator();
    long start = 0;
    for (TableShape table : witness.tables()) {
      hostColumns.computeIfAbsent(table.chip(), chip -> new ArrayList<>()).addAll(readable.next());
      List<ColumnView> views = byChip.computeIfAbsent(table.chip(), chip -> new ArrayList<>());
      for (int column = 0; column < table.width(); column++) {
        views.add(new ColumnView(matrix, start, Bits.logCeiling(table.height()), 0));
        start += table.height();
      }
    }
  }

  private static int logSelectorRows(List<Table> tables) {
    return Bits.logCeiling(
        tables.stream().filter(Table::readsBeyondRow).mapToInt(Table::height).max().orElse(1));
  }
}
