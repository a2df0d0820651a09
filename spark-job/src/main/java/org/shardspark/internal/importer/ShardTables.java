package org.shardspark.internal.importer;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.OwnBatch;

/** Gathers the blocks of one shard, and refuses the first that takes it past a limit. */
final class ShardTables {
  private static final String SPLIT =
      "Split it into shards with a shard column; lookups and the next row stay within one shard.";

  /** By chip. {@code publicValues} is empty if the shard has no row of them. */
  record Sorted(
      int shard,
      Map<String, List<int[]>> main,
      Map<String, List<int[]>> preprocessed,
      List<Integer> publicValues) {}

  private final List<Input> inputs;
  private final int shard;
  private final Map<Integer, Queue<Block>> blocks = new TreeMap<>();
  private final int[] heights;
  private long cells;

  ShardTables(List<Input> inputs, int shard) {
    this.inputs = inputs;
    this.shard = shard;
    this.heights = new int[inputs.size()];
  }

  void add(Block block) {
    Input input = inputs.get(block.input());
    int rows = block.rows().remaining() / Block.rowBytes(input);
    heights[block.input()] += rows;
    cells += input.isPublicValues() ? 0 : (long) rows * input.columns().size();
    if (heights[block.input()] > input.maxRows()) {
      throw tooTall(input);
    }
    if (cells > OwnBatch.MAX_CELLS) {
      throw new BadInputException(
          "Shard %s has more cells than the limit, %s. %s"
              .formatted(shard, OwnBatch.MAX_CELLS, SPLIT));
    }
    blocks.computeIfAbsent(block.input(), absent -> new ArrayDeque<>()).add(block);
  }

  /** Uses up the blocks. */
  Sorted sort() {
    Map<String, List<int[]>> main = new HashMap<>();
    Map<String, List<int[]>> preprocessed = new HashMap<>();
    List<Integer> publicValues = List.of();
    for (Map.Entry<Integer, Queue<Block>> each : blocks.entrySet()) {
      Input input = inputs.get(each.getKey());
      List<int[]> columns = SortedRows.of(input, shard, each.getValue(), heights[each.getKey()]);
      if (input.isPublicValues()) {
        publicValues = columns.stream().map(column -> column[0]).toList();
      } else {
        put(main, input, columns.subList(0, input.mainWidth()));
        put(preprocessed, input, columns.subList(input.mainWidth(), columns.size()));
      }
    }
    return new Sorted(shard, main, preprocessed, publicValues);
  }

  private static void put(Map<String, List<int[]>> tables, Input input, List<int[]> columns) {
    if (!columns.isEmpty()) {
      tables.put(input.chip(), columns);
    }
  }

  private BadInputException tooTall(Input input) {
    return new BadInputException(
        input.isPublicValues()
            ? "The public values have several rows for shard %s. Give one, or one for each shard with a shard column."
                .formatted(shard)
            : "%s has more rows in shard %s than the limit, %s. %s"
                .formatted(input.subject(), shard, input.maxRows(), SPLIT));
  }
}
