package org.shardspark.internal.system;

import java.util.List;
import org.shardspark.internal.air.Chip;

/** The chips of a shard with their heights, in the order of its trace file. */
public record Shape(List<Table> tables) {
  public record Table(Chip chip, int height) {
    /** The main cells, without padding. */
    public long cells() {
      return (long) height * chip.mainWidth();
    }
  }

  public List<Chip> chips() {
    return tables.stream().map(Table::chip).toList();
  }

  public long cells() {
    return tables.stream().mapToLong(Table::cells).sum();
  }
}
