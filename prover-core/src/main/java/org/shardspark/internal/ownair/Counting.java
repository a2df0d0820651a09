package org.shardspark.internal.ownair;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.RowValues;
import org.shardspark.internal.field.Field;

/**
 * Fills the counted columns of an own AIR's shards. A tuple's sends, less its other receives, go to
 * the first row that has it. One that is in no row is counted nowhere, so its bus does not balance,
 * and the check names the row that sent it.
 *
 * @param preprocessed by chip. It is empty if nothing is counted
 */
public record Counting(
    OwnMachine machine,
    Field field,
    List<CountedColumn> columns,
    Map<String, List<int[]>> preprocessed)
    implements Serializable {
  /** A chip's rows in one shard, with its main columns first. */
  private record Table(Chip chip, List<int[]> columns, int height, List<Integer> publicValues) {
    RowValues values(Lookup lookup) {
      IntStream roots =
          Stream.concat(Stream.of(lookup.multiplicity()), lookup.values().stream())
              .mapToInt(node -> node);
      return new RowValues(
          chip, height, (column, row) -> columns.get(column)[row], publicValues, roots);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Counter(TupleRows rows, int[] counts) {}

  public Counting {
    preprocessed = columns.isEmpty() ? Map.of() : preprocessed;
  }

  /** With those of the chips that have only counted and preprocessed columns. */
  public Map<String, Integer> heights(Map<String, Integer> given) {
    Map<String, Integer> heights = new HashMap<>(given);
    ShardWriter.heightsOf(preprocessed)
        .forEach(
            (name, height) -> {
              if (countedIn(name).size() == machine.chip(name).orElseThrow().columns().size()) {
                heights.put(name, height);
              }
            });
    return heights;
  }

  /**
   * All main columns of one shard, by chip.
   *
   * @param given those that are not counted, at heights that have passed {@code OwnBatch.setUp}
   */
  public Map<String, List<int[]>> complete(
      Map<String, List<int[]>> given, List<Integer> publicValues) {
    if (columns.isEmpty()) {
      return given;
    }
    Map<String, Integer> heights = heights(ShardWriter.heightsOf(given));
    Map<String, List<int[]>> main = new HashMap<>();
    List<Table> tables = new ArrayList<>();
    for (CompiledChip chip : ChipCompiler.compile(machine, field)) {
      String name = chip.source().name();
      int height = heights.getOrDefault(name, 0);
      if (height > 0) {
        List<int[]> all = withZeros(chip.source(), given.getOrDefault(name, List.of()), height);
        main.put(name, List.copyOf(all));
        all.addAll(preprocessed.getOrDefault(name, List.of()));
        Chip lowered =
            new Chip(
                name,
                chip.source().preprocessedColumns().size(),
                chip.source().columns().size(),
                chip.air());
        tables.add(new Table(lowered, all, height, publicValues));
      }
    }
    count(tables);
    return main;
  }

  private List<CountedColumn> countedIn(String chip) {
    return columns.stream().filter(column -> column.chip().equals(chip)).toList();
  }

  private List<int[]> withZeros(OwnChip chip, List<int[]> given, int height) {
    List<String> counted = countedIn(chip.name()).stream().map(CountedColumn::name).toList();
    Iterator<int[]> rest = given.iterator();
    List<int[]> all = new ArrayList<>();
    chip.columns().forEach(name -> all.add(counted.contains(name) ? new int[height] : rest.next()));
    return all;
  }

  private void count(List<Table> tables) {
    Map<Integer, List<Counter>> byBus = new HashMap<>();
    for (Table table : tables) {
      for (CountedColumn column : countedIn(table.chip().name())) {
        Lookup lookup = table.chip().air().lookups().get(column.lookup());
        byBus.computeIfAbsent(lookup.bus(), bus -> new ArrayList<>()).add(counter(table, lookup));
      }
    }
    for (Table table : tables) {
      List<Lookup> others = new ArrayList<>(table.chip().air().lookups());
      countedIn(table.chip().name())
          .forEach(column -> others.remove(table.chip().air().lookups().get(column.lookup())));
      for (Lookup lookup : others) {
        List<Counter> counters = byBus.get(lookup.bus());
        if (counters != null) {
          add(table, lookup, counters);
        }
      }
    }
  }

  private static Counter counter(Table table, Lookup lookup) {
    RowValues values = table.values(lookup);
    int[][] tuples = new int[lookup.values().size()][table.height()];
    for (int row = 0; row < table.height(); row++) {
      int[] nodes = values.at(row);
      for (int i = 0; i < tuples.length; i++) {
        tuples[i][row] = nodes[lookup.values().get(i)];
      }
    }
    int column = table.chip().air().nodes().get(lookup.multiplicity()).a();
    return new Counter(new TupleRows(List.of(tuples)), table.columns().get(column));
  }

  private void add(Table table, Lookup lookup, List<Counter> counters) {
    RowValues values = table.values(lookup);
    int[] tuple = new int[lookup.values().size()];
    for (int row = 0; row < table.height(); row++) {
      int[] nodes = values.at(row);
      Arrays.setAll(tuple, i -> nodes[lookup.values().get(i)]);
      int times = nodes[lookup.multiplicity()];
      for (Counter counter : counters) {
        int found = counter.rows().rowOf(tuple);
        if (found != TupleRows.NONE) {
          counter.counts()[found] =
              field.add(counter.counts()[found], lookup.send() ? times : field.negate(times));
          break;
        }
      }
    }
  }
}
