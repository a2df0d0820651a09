package org.shardspark.internal.check;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.trace.PackedColumn;

/** An AIR with all that it reads. The public values' AIR has no chip, no columns and one row. */
record Table(
    Optional<String> chip,
    Air air,
    int height,
    List<PackedColumn> preprocessed,
    List<PackedColumn> main,
    List<Integer> publicValues) {

  static Table ofPublicValues(Air air, List<Integer> publicValues) {
    return new Table(Optional.empty(), air, 1, List.of(), List.of(), publicValues);
  }

  String describe(int row) {
    return chip.map(name -> "row " + row + " of chip " + name).orElse("the public values");
  }
}
