package org.shardspark.internal.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.Stacked;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** What a back end makes of a witness, read a column at a time, to be held to upstream's trace. */
public final class Cells implements AutoCloseable {
  private static final int LOG_HEIGHT = 16;

  /** For the stack's padding, and one column on its way to the host. */
  private static final long SPARE_BYTES = 32 << 20;

  private final List<? extends TableShape> tables;
  private final Workspace workspace;
  private final Stacked stacked;

  public Cells(Backend backend, Field field, Witness witness) {
    this.tables = witness.tables();
    long bytes = Integer.BYTES * start(tables.size()) + witness.stagingBytes() + SPARE_BYTES;
    this.workspace = backend.open(field, Footprint.of(bytes));
    this.stacked = witness.stack(workspace.rows(), LOG_HEIGHT, 0);
  }

  /** Names the first differing row and column of each chip that has one. */
  public void assertEqualTo(PackedTrace expected) {
    assertThat(outline(tables)).isEqualTo(outline(expected.tables()));
    List<List<PackedColumn>> columns = expected.columns();
    assertThat(
            IntStream.range(0, tables.size())
                .boxed()
                .flatMap(table -> firstDifference(table, columns.get(table)).stream()))
        .isEmpty();
    assertThat(stacked.publicValues()).isEqualTo(expected.publicValues());
  }

  /** The public values, and a line for each chip with a checksum of its cells. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>(List.of(stacked.publicValues().toString()));
    for (int table = 0; table < tables.size(); table++) {
      CRC32 checksum = new CRC32();
      for (int column = 0; column < tables.get(table).width(); column++) {
        int[] cells = column(table, column);
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * cells.length);
        bytes.asIntBuffer().put(cells);
        checksum.update(bytes);
      }
      lines.add("%s: %08x".formatted(outline(tables.get(table)), checksum.getValue()));
    }
    return lines;
  }

  @Override
  public void close() {
    workspace.close();
  }

  private Optional<String> firstDifference(int table, List<PackedColumn> expected) {
    int[] cells = new int[tables.get(table).height()];
    for (int column = 0; column < expected.size(); column++) {
      expected.get(column).read(0, cells.length, cells);
      int[] actual = column(table, column);
      int row = Arrays.mismatch(actual, cells);
      if (row >= 0) {
        return Optional.of(
            "%s has %d in place of %d in row %d of column %s"
                .formatted(
                    tables.get(table).chip(), actual[row], cells[row], row, name(table, column)));
      }
    }
    return Optional.empty();
  }

  private String name(int table, int column) {
    return tables.get(table) instanceof RecordedWitness.Recorded recorded
        ? column + " " + recorded.program().columnNames().get(column)
        : Integer.toString(column);
  }

  private int[] column(int table, int column) {
    int height = tables.get(table).height();
    if (height == 0) {
      return new int[0];
    }
    Span span = new Span(Math.toIntExact(start(table) + (long) column * height), height);
    try (Matrix copy = workspace.rows().concatenate(stacked.matrix(), List.of(span))) {
      return workspace.rows().download(copy);
    }
  }

  private long start(int table) {
    return tables.stream().limit(table).mapToLong(TableShape::cells).sum();
  }

  private static List<String> outline(List<? extends TableShape> tables) {
    return tables.stream().map(Cells::outline).toList();
  }

  private static String outline(TableShape table) {
    return "%s, %d by %d".formatted(table.chip(), table.height(), table.width());
  }
}
