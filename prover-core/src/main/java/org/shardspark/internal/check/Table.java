package org.shardspark.internal.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** An AIR with all that it reads. The public values' AIR has no chip, no columns and one row. */
public record Table(
    Optional<String> chip,
    Air air,
    Buses buses,
    int height,
    List<PackedColumn> preprocessed,
    List<PackedColumn> main,
    List<Integer> publicValues) {

  public static Table ofPublicValues(Air air, Buses buses, List<Integer> publicValues) {
    return new Table(Optional.empty(), air, buses, 1, List.of(), List.of(), publicValues);
  }

  /** {@code chips} are those of the shard's tables. Their fixed columns are found by name. */
  public static List<Table> ofChips(
      List<Chip> chips,
      Buses buses,
      PackedTrace preprocessed,
      PackedTrace shard,
      Function<Chip, List<Integer>> publicValues) {
    Map<String, List<PackedColumn>> fixed = new HashMap<>();
    Iterator<List<PackedColumn>> fixedColumns = preprocessed.columns().iterator();
    preprocessed.tables().forEach(table -> fixed.put(table.chip(), fixedColumns.next()));
    List<List<PackedColumn>> main = shard.columns();
    List<Table> tables = new ArrayList<>();
    for (int i = 0; i < chips.size(); i++) {
      Chip chip = chips.get(i);
      tables.add(
          new Table(
              Optional.of(chip.name()),
              chip.air(),
              buses,
              shard.tables().get(i).height(),
              fixed.getOrDefault(chip.name(), List.of()),
              main.get(i),
              publicValues.apply(chip)));
    }
    return tables;
  }

  String describe(int row) {
    return chip.map(name -> "row " + row + " of chip " + name).orElse("the public values");
  }
}
