package org.shardspark.internal.check;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.field.Field;

/** One tuple: its sends less its receives, in the field, and a place where each happens. */
record Tally(
    Field field,
    int bus,
    List<Integer> tuple,
    int surplus,
    Optional<Use> sender,
    Optional<Use> receiver) {

  /** One of a table's lookups on one row. */
  record Use(Table table, int row, int lookup) {
    String describe() {
      return "lookup " + lookup + " on " + table.describe(row);
    }
  }

  static Tally of(Use use, List<Integer> tuple, int count) {
    Lookup lookup = use.table().air().lookups().get(use.lookup());
    Field field = use.table().air().field();
    boolean receives =
        !lookup.send() || (use.table().buses().signedSends() && count > field.p() / 2);
    return receives
        ? new Tally(field, lookup.bus(), tuple, count, Optional.empty(), Optional.of(use))
        : new Tally(field, lookup.bus(), tuple, count, Optional.of(use), Optional.empty());
  }

  Tally plus(Tally later) {
    return new Tally(
        field,
        bus,
        tuple,
        field.add(surplus, later.surplus),
        sender.or(later::sender),
        receiver.or(later::receiver));
  }

  String describe() {
    String excess =
        surplus <= field.p() / 2
            ? "sends exceed its receives by " + surplus
            : "receives exceed its sends by " + field.negate(surplus);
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
