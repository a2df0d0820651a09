package org.shardspark.internal.check;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.shardspark.internal.air.Lookup;

/** One tuple: its sends less its receives, in the field, and a place where each happens. */
record Tally(
    int bus, List<Integer> tuple, int surplus, Optional<Use> sender, Optional<Use> receiver) {

  /** One of a table's lookups on one row. */
  record Use(Table table, int row, int lookup) {
    String describe() {
      return "lookup " + lookup + " on " + table.describe(row);
    }
  }

  static Tally of(Use use, List<Integer> tuple, int count) {
    Lookup lookup = use.table().air().lookups().get(use.lookup());
    return lookup.send()
        ? new Tally(lookup.bus(), tuple, count, Optional.of(use), Optional.empty())
        : new Tally(lookup.bus(), tuple, count, Optional.empty(), Optional.of(use));
  }

  Tally plus(Tally later) {
    return new Tally(
        bus,
        tuple,
        KOALA_BEAR.add(surplus, later.surplus),
        sender.or(later::sender),
        receiver.or(later::receiver));
  }

  String describe() {
    String excess =
        surplus <= KOALA_BEAR.p() / 2
            ? "sends exceed its receives by " + surplus
            : "receives exceed its sends by " + KOALA_BEAR.negate(surplus);
    return String.format(
        Locale.ROOT,
        "The tuple %s on bus %d does not balance: its %s. It is sent by %s and received by %s.",
        tuple,
        bus,
        excess,
        sender.map(Use::describe).orElse("nothing"),
        receiver.map(Use::describe).orElse("nothing"));
  }
}
