package org.shardspark.internal.importer;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.shardspark.internal.table.Source;

/** Shards in the driver's memory, which need no Spark. */
final class LocalShards implements Shards {
  private final List<ShardTables.Sorted> shards;

  LocalShards(List<Input> inputs, List<Source.Local> sources) {
    Map<Integer, ShardTables> tables = new TreeMap<>();
    for (int number = 0; number < inputs.size(); number++) {
      convert(
          number,
          inputs.get(number),
          sources.get(number),
          block ->
              tables.computeIfAbsent(block.shard(), s -> new ShardTables(inputs, s)).add(block));
    }
    this.shards = tables.values().stream().map(ShardTables::sort).toList();
  }

  static void convert(int number, Input input, Source.Local source, Consumer<Block> blocks) {
    for (Source.Part part : input.blaming(() -> source.parts(input.wanted()))) {
      try (Conversion conversion = new Conversion(number, input, part)) {
        for (List<Block> next = conversion.next(); !next.isEmpty(); next = conversion.next()) {
          next.forEach(blocks);
        }
      }
    }
  }

  @Override
  public <T> SortedMap<Integer, T> map(String description, Step<T> step, Class<T> result) {
    SortedMap<Integer, T> results = new TreeMap<>();
    shards.forEach(tables -> results.put(tables.shard(), step.apply(tables)));
    return results;
  }
}
