package org.shardspark.internal.trace;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The contents of a trace file, checked but not unpacked. {@code body} is little-endian, starts at
 * index 0 and is laid out as {@code docs/formats.md} says.
 */
public record PackedTrace(List<Integer> publicValues, List<PackedTable> tables, ByteBuffer body)
    implements Witness {
  @Override
  public Stacked stack(Device device, int logHeight, int logLanes) {
    return new Stacked(device.unpack(this, logHeight, logLanes), publicValues);
  }

  @Override
  public long stagingBytes() {
    return body.capacity();
  }

  @Override
  public Optional<List<List<HostColumn>>> hostColumns() {
    return Optional.of(columns().stream().map(List::<HostColumn>copyOf).toList());
  }

  /** A view of some columns of one table. */
  public PackedTrace slice(int table, int firstColumn, int width) {
    PackedTable whole = tables.get(table);
    PackedTable part = whole.columns(firstColumn, firstColumn + width);
    long before =
        tables.stream().limit(table).mapToLong(PackedTable::words).sum()
            + whole.columns(0, firstColumn).words();
    return new PackedTrace(
        List.of(),
        List.of(part),
        body.slice((int) before * Integer.BYTES, (int) part.words() * Integer.BYTES));
  }

  /** Views of the body: for each table, its columns. */
  public List<List<PackedColumn>> columns() {
    IntBuffer words = body.slice(0, body.capacity()).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    List<List<PackedColumn>> all = new ArrayList<>();
    int start = 0;
    for (PackedTable table : tables) {
      List<PackedColumn> columns = new ArrayList<>();
      for (int column = 0; column < table.width(); column++) {
        IntBuffer cells = words.slice(start, table.columnWords(column));
        columns.add(new PackedColumn(cells, table.height(), table.columnBits().get(column)));
        start += cells.capacity();
      }
      all.add(columns);
    }
    return all;
  }
}
