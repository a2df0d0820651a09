package org.shardspark.internal.openvm.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The shapes that a machine and its key allow, for traces and proofs alike.
 *
 * @param failure gets a cause, with no capital and no full stop
 */
public record ShapeRules(
    Machine machine, VerifyingKey key, Function<String, RuntimeException> failure) {
  /** All commitments of a segment, padded, hold at most 2^30 cells. */
  public static final int MAX_LOG_AREA = 30;

  /** The checked shape of a proof that states these heights, one for each chip of the machine. */
  public SegmentShape shape(List<Optional<Integer>> logHeights) {
    List<Component> components = machine.components();
    require(
        logHeights.size() == components.size(),
        "it has " + logHeights.size() + " chips in place of " + components.size());
    List<SegmentShape.Table> tables = new ArrayList<>();
    for (Component component : components) {
      logHeights
          .get(component.id())
          .ifPresent(logHeight -> tables.add(new SegmentShape.Table(component, logHeight)));
    }
    SegmentShape shape = new SegmentShape(machine.parameters(), tables);
    check(shape);
    return shape;
  }

  /** No chip may be there twice. */
  public void check(SegmentShape shape) {
    require(!shape.tables().isEmpty(), "it has no chip");
    shape.tables().forEach(this::checkHeight);
    for (Component component : machine.components()) {
      require(
          !component.required()
              || shape.tables().stream().anyMatch(table -> table.chip() == component.chip()),
          "it lacks chip " + component.chip() + ", which is required");
    }
    machine.heightLimits().forEach(limit -> checkLimit(shape, limit));
    checkArea(shape.commitments().stream().mapToLong(Stack::width).sum());
  }

  private void checkHeight(SegmentShape.Table table) {
    int most = machine.parameters().logStackingHeight();
    String rows = "chip %s has 2^%d rows".formatted(table.chip(), table.logHeight());
    require(table.logHeight() <= most, rows + ", and the limit is 2^" + most);
    if (table.chip().preprocessedWidth() > 0) {
      VerifyingKey.Fixed fixed = key.fixed().get(table.chip().name());
      if (fixed == null) {
        throw failure.apply("it has chip " + table.chip() + ", whose fixed columns the key lacks");
      }
      require(
          fixed.logHeight() == table.logHeight(),
          rows + " here and 2^" + fixed.logHeight() + " in the key");
    }
  }

  private void checkLimit(SegmentShape shape, Machine.HeightLimit limit) {
    long sum = 0;
    for (SegmentShape.Table table : shape.tables()) {
      sum += (long) limit.coefficients().get(table.component().id()) << shape.logRows(table);
      require(
          sum < limit.threshold(),
          "its rows make too many lookups: with chip %s they count for %d, and must stay below %d"
              .formatted(table.chip(), sum, limit.threshold()));
    }
  }

  private void checkArea(long stackedColumns) {
    Parameters parameters = machine.parameters();
    long most =
        Math.min(
            parameters.maxStackedWidth(), 1L << (MAX_LOG_AREA - parameters.logStackingHeight()));
    require(
        stackedColumns <= most,
        "it fills %d stacked columns, and the limit is %d".formatted(stackedColumns, most));
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw failure.apply(cause);
    }
  }
}
