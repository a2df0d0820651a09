package org.shardspark.internal.sp1.machine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.shardspark.internal.air.Chip;

/**
 * The shards that the protocol admits, for the reader of a trace and the verifier of a proof alike.
 *
 * @param failure makes the exception for a cause, which is a clause about the shard
 */
public record ShapeRules(Machine machine, Function<String, RuntimeException> failure) {
  /** A proof opens every stacked column at each query. SP1's shards have at most 256. */
  private static final int MAX_LOG_STACKED_COLUMNS = 16;

  public void checkPublicValues(List<Integer> values) {
    PublicValueRules rules = machine.publicValues();
    require(
        values.size() == rules.count(),
        "it has " + values.size() + " public values in place of " + rules.count());
    require(
        values.stream().skip(rules.used()).allMatch(value -> value == 0),
        "its public values are not zero from index " + rules.used() + " on");
  }

  /** The shape of a shard with these chips and heights. */
  public ShardShape shape(List<String> names, List<Integer> heights) {
    List<Chip> chips = cluster(names);
    require(heights.size() == chips.size(), "it does not have one height for each chip");
    List<ShardShape.Table> tables = new ArrayList<>();
    for (int i = 0; i < chips.size(); i++) {
      checkHeight(chips.get(i), heights.get(i));
      tables.add(new ShardShape.Table(chips.get(i), heights.get(i)));
    }
    for (String name : machine.required()) {
      require(
          names.contains(name) && heights.get(names.indexOf(name)) > 0,
          "it has no rows of chip " + name + ", which is required");
    }
    ShardShape shape = new ShardShape(machine.parameters(), List.copyOf(tables));
    require(shape.lookupCount() > 0, "none of its chips has a lookup");
    checkPreprocessed(shape.preprocessed());
    checkArea(shape.preprocessed().paddedCells() + shape.main().paddedCells());
    return shape;
  }

  public void checkHeight(Chip chip, int height) {
    int logRows = machine.parameters().maxLogRows();
    require(
        height >= 0 && height <= 1 << logRows,
        "chip " + chip + " has " + height + " rows, and the limit is 2^" + logRows);
  }

  /** Every chip has main columns, so a shard with preprocessed cells has main cells too. */
  public void checkPreprocessed(Stacking preprocessed) {
    require(preprocessed.cells() > 0, "it has no preprocessed cells");
    checkArea(preprocessed.paddedCells() + (1L << machine.parameters().logStackingHeight()));
  }

  private List<Chip> cluster(List<String> names) {
    Set<String> members = new HashSet<>(names);
    require(machine.clusters().contains(members), "its chips are not a cluster of the machine");
    List<Chip> chips = new ArrayList<>();
    for (Chip chip : machine.chips()) {
      if (members.contains(chip.name())) {
        chips.add(chip);
      } else if (chip.preprocessedWidth() > 0) {
        throw failure.apply("it lacks chip " + chip + ", which has preprocessed columns");
      }
    }
    require(
        chips.stream().map(Chip::name).toList().equals(names),
        "its chips are repeated or are not sorted by name");
    return chips;
  }

  private void checkArea(long paddedCells) {
    int logLimit =
        Math.min(
            Parameters.MAX_LOG_AREA,
            machine.parameters().logStackingHeight() + MAX_LOG_STACKED_COLUMNS);
    require(
        paddedCells <= 1L << logLimit,
        "it takes " + paddedCells + " cells with padding, and the limit is 2^" + logLimit);
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw failure.apply(cause);
    }
  }
}
