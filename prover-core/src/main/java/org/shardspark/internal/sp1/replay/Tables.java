package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.sp1.checkpoint.Checkpoint;
import org.shardspark.internal.sp1.derive.DerivedChips;
import org.shardspark.internal.sp1.format.TraceRules;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.rows.system.DeferredCall;
import org.shardspark.internal.sp1.rows.system.GlobalWord;
import org.shardspark.internal.sp1.rows.system.LocalWord;
import org.shardspark.internal.trace.PackedTable;

/** The tables that SP1 gives a checkpoint's shard. */
final class Tables {
  private static final String GLOBAL = "Global";
  private static final int ROW_MULTIPLE = 32;
  private static final int LEAST_HEIGHT = 16;

  private Tables() {}

  /**
   * Those of the smallest cluster that has the listed chips, in which the others are empty. Throws
   * {@link MalformedException} if a trace file could not have them.
   */
  static List<PackedTable> of(
      Machine machine, List<PackedTable> preprocessed, Checkpoint checkpoint) {
    Set<String> cluster =
        machine.clusters().stream()
            .filter(chips -> chips.containsAll(checkpoint.rows().keySet()))
            .min(Comparator.comparingInt(Set::size))
            .orElseThrow(() -> new MalformedException("no cluster has all its chips"));
    List<PackedTable> tables =
        machine.chips().stream()
            .filter(chip -> cluster.contains(chip.name()))
            .map(chip -> table(chip, checkpoint))
            .toList();
    TraceRules.checkShard(
        machine, preprocessed, new TraceHeader(checkpoint.publicValues(), tables, List.of()));
    require(
        checkpoint.rows().containsKey(GLOBAL) && checkpoint.rows(GLOBAL) == messages(checkpoint),
        "Global does not have one row for each message");
    return tables;
  }

  private static PackedTable table(Chip chip, Checkpoint checkpoint) {
    require(
        DerivedChips.NAMES.contains(chip.name())
            || checkpoint.rows(chip.name()) <= checkpoint.mostRows(),
        "it is too short for the rows that it lists for " + chip);
    int height =
        checkpoint.rows().containsKey(chip.name())
            ? (int) Math.max(LEAST_HEIGHT, Bits.roundUp(checkpoint.rows(chip.name()), ROW_MULTIPLE))
            : 0;
    return new PackedTable(
        chip.name(), height, Collections.nCopies(chip.mainWidth(), Integer.SIZE));
  }

  /** A local word is received from one shard, and sent to another. */
  private static int messages(Checkpoint checkpoint) {
    return 2 * checkpoint.rows(LocalWord.CHIP)
        + Stream.of(
                DeferredCall.SENDING_CHIP,
                DeferredCall.RECEIVING_CHIP,
                GlobalWord.FIRST_CHIP,
                GlobalWord.LAST_CHIP)
            .mapToInt(checkpoint::rows)
            .sum();
  }
}
