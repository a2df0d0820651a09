package org.shardspark.internal.explore;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTable;

/** One chip of a batch, by its name. Columns are numbered as in {@link Chip}. */
public final class ChipRows {
  private ChipRows() {}

  /** Reads the shards' headers until one has it. */
  public static Chip find(Batch batch, String name) {
    Set<String> others = new TreeSet<>();
    for (int shard = 0; shard < batch.shardCount(); shard++) {
      for (Chip chip : batch.shape(shard).chips()) {
        if (chip.name().equals(name)) {
          return chip;
        }
        others.add(chip.name());
      }
    }
    throw new BadInputException(
        "No shard has a chip \"%s\". Name one of %s.".formatted(name, others));
  }

  /** None if the shard has no rows of it. */
  public static List<PackedColumn> read(Batch batch, String chip, int shard) {
    List<PackedColumn> columns = new ArrayList<>(columns(batch.shard(shard), chip));
    if (!columns.isEmpty()) {
      columns.addAll(columns(batch.setup().preprocessed(), chip));
    }
    return columns;
  }

  /** As a check's report has them, unless that repeats one or is {@code reserved}. */
  public static List<String> columnNames(Chip chip, List<String> reserved) {
    Set<String> taken = new HashSet<>(reserved);
    List<String> names = new ArrayList<>();
    for (int column = 0; column < chip.width(); column++) {
      boolean main = column < chip.mainWidth();
      int index = main ? column : column - chip.mainWidth();
      List<String> own = main ? chip.columnNames().main() : chip.columnNames().preprocessed();
      String name = own.isEmpty() ? "" : own.get(index);
      names.add(
          name.isEmpty() || !taken.add(name)
              ? (main ? "main[" : "preprocessed[") + index + "]"
              : name);
    }
    return names;
  }

  private static List<PackedColumn> columns(StoredTrace trace, String chip) {
    List<PackedTable> tables = trace.tables();
    int index = tables.stream().map(PackedTable::chip).toList().indexOf(chip);
    return index < 0 || tables.get(index).height() == 0
        ? List.of()
        : trace.read(ByteBuffer::allocate).columns().get(index);
  }
}
