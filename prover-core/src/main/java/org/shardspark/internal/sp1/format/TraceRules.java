package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.Iterator;
import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.ShapeRules;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.trace.PackedTable;

/** Checks a trace's header against its machine. A header that passes has a body below 2 GiB. */
public final class TraceRules {
  private TraceRules() {}

  public static void checkPreprocessed(Machine machine, TraceHeader header) {
    header.requireNoPublicValues();
    List<Chip> chips =
        machine.chips().stream().filter(chip -> chip.preprocessedWidth() > 0).toList();
    require(
        header.chips().equals(chips.stream().map(Chip::name).toList()),
        "its chips are not " + chips + ", which have preprocessed columns");
    ShapeRules rules = new ShapeRules(machine, MalformedException::new);
    for (int i = 0; i < chips.size(); i++) {
      header.requireWidth(i, chips.get(i).preprocessedWidth());
      rules.checkHeight(chips.get(i), header.tables().get(i).height());
    }
    rules.checkPreprocessed(Stacking.of(machine.parameters(), header.tables()));
  }

  public static void checkShard(
      Machine machine, List<PackedTable> preprocessed, TraceHeader header) {
    ShapeRules rules = new ShapeRules(machine, MalformedException::new);
    rules.checkPublicValues(header.publicValues());
    List<Integer> heights = header.tables().stream().map(PackedTable::height).toList();
    ShardShape shape = rules.shape(header.chips(), heights);
    Iterator<PackedTable> fixed = preprocessed.iterator();
    for (int i = 0; i < heights.size(); i++) {
      Chip chip = shape.tables().get(i).chip();
      header.requireWidth(i, chip.mainWidth());
      if (chip.preprocessedWidth() > 0) {
        int height = fixed.next().height();
        require(
            heights.get(i) == height,
            "chip " + chip + " has " + heights.get(i) + " rows here and " + height + " in the key");
      }
    }
  }
}
