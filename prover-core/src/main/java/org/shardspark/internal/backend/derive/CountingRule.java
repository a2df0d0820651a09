package org.shardspark.internal.backend.derive;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.field.Field;

/**
 * Says which main cell of a chip is the multiplicity with which it receives a tuple of a bus. The
 * forms are those of a {@link Tally}, but read the tuple's values where that reads columns. They
 * need not tell whether the chip holds the tuple: if it does not, the bus does not balance.
 *
 * @param guard is zero on this chip's tuples, and tells them from the others on its bus
 * @param parts of the chip's multiplicities, counted column after column
 */
public record CountingRule(
    String chip, int bus, Affine guard, Affine part, Affine offset, List<Span> parts) {
  /** What {@code air} sends to the chips of the rules, which are numbered as the list has them. */
  public static List<Tally> tallies(
      List<CountingRule> rules, Air air, IntFunction<Quadratic> forms) {
    List<Tally> tallies = new ArrayList<>();
    for (Lookup lookup : air.lookups()) {
      for (int table = 0; table < rules.size(); table++) {
        if (rules.get(table).bus() == lookup.bus()) {
          rules.get(table).tally(air.field(), table, lookup, forms).ifPresent(tallies::add);
        }
      }
    }
    return tallies;
  }

  /** Nothing, if the tuple is for this chip on no row. */
  private Optional<Tally> tally(
      Field field, int table, Lookup lookup, IntFunction<Quadratic> forms) {
    Quadratic rowGuard = Quadratic.substitute(field, guard, lookup.values(), forms);
    Quadratic rowPart = Quadratic.substitute(field, part, lookup.values(), forms);
    if ((rowGuard.isConstant() && rowGuard.constant() != 0)
        || (rowPart.isConstant() && rowPart.constant() >= parts.size())) {
      return Optional.empty();
    }
    Quadratic multiplicity = forms.apply(lookup.multiplicity());
    Quadratic sent = lookup.send() ? multiplicity : multiplicity.negated(field);
    Quadratic rowOffset = Quadratic.substitute(field, offset, lookup.values(), forms);
    return Optional.of(new Tally(table, sent, rowGuard, rowPart, rowOffset));
  }
}
