package org.shardspark.internal.openvm.format;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.ShapeRules;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.trace.PackedTable;

/** Checks a trace's header against its machine and key. */
public record TraceRules(Machine machine, VerifyingKey key) {
  public void checkPreprocessed(TraceHeader header) {
    header.requireNoPublicValues();
    List<String> chips = List.copyOf(key.fixed().keySet());
    require(
        header.chips().equals(chips), "its chips are not " + chips + ", which the key commits to");
    for (int i = 0; i < chips.size(); i++) {
      PackedTable table = header.tables().get(i);
      header.requireWidth(i, component(table).chip().preprocessedWidth());
      int height = 1 << Objects.requireNonNull(key.fixed().get(table.chip())).logHeight();
      require(
          table.height() == height,
          "chip %s has %d rows here and %d in the key"
              .formatted(table.chip(), table.height(), height));
    }
  }

  public void checkShard(TraceHeader header) {
    int publicValues = 0;
    for (int i = 0; i < header.tables().size(); i++) {
      PackedTable table = header.tables().get(i);
      Component component = component(table);
      header.requireWidth(i, component.chip().mainWidth());
      require(
          Integer.bitCount(table.height()) == 1,
          "chip %s has %d rows, which is not a power of two"
              .formatted(table.chip(), table.height()));
      publicValues += component.publicValues();
    }
    require(Set.copyOf(header.chips()).size() == header.tables().size(), "a chip is repeated");
    SegmentShape shape = SegmentShape.of(machine, header.tables());
    require(
        shape.tables().stream().map(table -> table.chip().name()).toList().equals(header.chips()),
        "its chips are not sorted by descending height, and then as in the machine");
    new ShapeRules(machine, key, MalformedException::new).check(shape);
    require(
        header.publicValues().size() == publicValues,
        "it has " + header.publicValues().size() + " public values in place of " + publicValues);
    require(
        shape.fractions() <= Integer.MAX_VALUE,
        "its rows make " + shape.fractions() + " lookups, and must make fewer than 2^31");
  }

  private Component component(PackedTable table) {
    return machine
        .component(table.chip())
        .orElseThrow(() -> new MalformedException("the machine has no chip " + table.chip()));
  }
}
