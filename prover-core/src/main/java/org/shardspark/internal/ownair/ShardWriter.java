package org.shardspark.internal.ownair;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.format.TraceFile;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/**
 * Writes the trace files of an own AIR. It is small, goes to executors, and depends on no table's
 * height, so shards may be written before the batch is set up.
 *
 * @param slots the chips, in the order of the batch's machine
 * @param sparse whether a shard leaves out its empty chips, and sorts the rest by descending height
 */
public record ShardWriter(List<Slot> slots, boolean sparse, PublicValues publicValues)
    implements Serializable {
  /** A chip. {@link OwnRules#ANCHOR} has one row of zeros, which no caller supplies. */
  public record Slot(String chip, int mainWidth, int preprocessedWidth, boolean required)
      implements Serializable {}

  /** A shard has {@code copies} of the user's {@code count} values, and then {@code zeros}. */
  public record PublicValues(int count, int copies, int zeros) implements Serializable {
    List<Integer> layOut(List<Integer> values) {
      if (values.size() != count) {
        throw new IllegalArgumentException(values.size() + " public values in place of " + count);
      }
      List<Integer> all = new ArrayList<>();
      Collections.nCopies(copies, values).forEach(all::addAll);
      all.addAll(Collections.nCopies(zeros, 0));
      return all;
    }
  }

  /**
   * Writes one shard, and returns its digest for the index. The stream stays open.
   *
   * @param main by chip, its canonical columns in the machine's order. A chip that is left out has
   *     no rows. The heights must have passed {@code OwnBatch.checkShard}
   * @param values canonical, as {@link OwnMachine#numbered} gives them
   */
  public String write(OutputStream output, Map<String, List<int[]>> main, List<Integer> values)
      throws IOException {
    List<TracePacker.Table> tables =
        present(heightsOf(main)).stream()
            .map(slot -> table(slot.chip(), slot.mainWidth(), main))
            .toList();
    return TraceFile.write(
        Channels.newChannel(output), TracePacker.pack(publicValues.layOut(values), tables));
  }

  public PackedTrace preprocessed(Map<String, List<int[]>> columns) {
    return TracePacker.pack(
        List.of(),
        slots.stream()
            .filter(slot -> slot.preprocessedWidth() > 0)
            .map(slot -> table(slot.chip(), slot.preprocessedWidth(), columns))
            .toList());
  }

  /** That of a shard of these heights, all of whose cells and public values are zero. */
  public TraceHeader header(Map<String, Integer> heights) {
    List<PackedTable> tables =
        present(heights).stream()
            .map(
                slot ->
                    new PackedTable(
                        slot.chip(),
                        height(slot.chip(), heights),
                        Collections.nCopies(slot.mainWidth(), 0)))
            .toList();
    return new TraceHeader(
        publicValues.layOut(Collections.nCopies(publicValues.count(), 0)), tables, List.of());
  }

  public static Map<String, Integer> heightsOf(Map<String, List<int[]>> tables) {
    Map<String, Integer> heights = new HashMap<>();
    tables.forEach((chip, columns) -> heights.put(chip, columns.get(0).length));
    return heights;
  }

  private List<Slot> present(Map<String, Integer> heights) {
    if (!sparse) {
      return slots;
    }
    return slots.stream()
        .filter(slot -> height(slot.chip(), heights) > 0)
        .sorted(Comparator.comparingInt(slot -> -height(slot.chip(), heights)))
        .toList();
  }

  private static int height(String chip, Map<String, Integer> heights) {
    return heights.getOrDefault(chip, chip.equals(OwnRules.ANCHOR) ? 1 : 0);
  }

  private static TracePacker.Table table(String chip, int width, Map<String, List<int[]>> given) {
    List<int[]> columns =
        given.getOrDefault(chip, Collections.nCopies(width, new int[height(chip, Map.of())]));
    if (columns.size() != width) {
      throw new IllegalArgumentException(
          "%s has %d columns in place of %d".formatted(chip, columns.size(), width));
    }
    return new TracePacker.Table(chip, columns);
  }
}
