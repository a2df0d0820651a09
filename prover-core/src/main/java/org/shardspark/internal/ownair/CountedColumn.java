package org.shardspark.internal.ownair;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.field.Field;

/**
 * A column that an import can fill: the whole multiplicity of a lookup that receives. Nothing else
 * reads it, so it holds nothing of the user's but how often each row is looked up.
 *
 * @param lookup its index in the chip
 */
public record CountedColumn(String chip, String name, int lookup) implements Serializable {
  /** All that the machine has. */
  public static List<CountedColumn> allOf(OwnMachine machine, Field field) {
    return ChipCompiler.compile(machine, field).stream()
        .flatMap(chip -> allOf(chip).stream())
        .toList();
  }

  private static List<CountedColumn> allOf(CompiledChip chip) {
    Air air = chip.air();
    int[] reads = readsByColumn(chip);
    List<CountedColumn> found = new ArrayList<>();
    for (int index = 0; index < air.lookups().size(); index++) {
      Lookup lookup = air.lookups().get(index);
      Node node = air.nodes().get(lookup.multiplicity());
      if (!lookup.send() && node.op() == Op.MAIN && reads[node.a()] == 1) {
        found.add(
            new CountedColumn(chip.source().name(), chip.source().columns().get(node.a()), index));
      }
    }
    return found;
  }

  private static int[] readsByColumn(CompiledChip chip) {
    Air air = chip.air();
    int[] reads = new int[chip.source().columns().size()];
    Stream.of(
            air.constraints().stream(),
            air.lookupNodes().boxed(),
            air.nodes().stream()
                .flatMap(node -> Stream.of(node.a(), node.b()).limit(node.op().operands())))
        .flatMap(indices -> indices.map(air.nodes()::get))
        .filter(node -> node.op() == Op.MAIN || node.op() == Op.MAIN_NEXT)
        .forEach(node -> reads[node.a()]++);
    return reads;
  }
}
