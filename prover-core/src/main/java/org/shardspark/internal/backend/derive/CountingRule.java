package org.shardspark.internal.backend.derive;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.AffineForms;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.field.Field;

/**
 * Says which main cell of a chip is the multiplicity with which it receives a tuple of a bus. The
 * forms are those of a {@link Tally}, but read the tuple's values where that reads columns. They
 * need not tell whether the chip holds the tuple: if it does not, the bus does not balance.
 *
 * @param guard is zero on this chip's tuples, and tells them from the others on its bus
 * @param parts of the chip's main cells, counted column after column
 */
public record CountingRule(
    String chip, int bus, Affine guard, Affine part, Affine offset, List<Span> parts) {
  /** Nothing, if the tuple is for this chip on no row. */
  Optional<Tally> tally(Field field, int table, Affine multiplicity, List<Affine> tuple) {
    Affine rowGuard = AffineForms.substitute(field, guard, tuple);
    Affine rowPart = AffineForms.substitute(field, part, tuple);
    if ((rowGuard.isConstant() && rowGuard.constant() != 0)
        || (rowPart.isConstant() && rowPart.constant() >= parts.size())) {
      return Optional.empty();
    }
    Affine rowOffset = AffineForms.substitute(field, offset, tuple);
    return Optional.of(new Tally(table, multiplicity, rowGuard, rowPart, rowOffset));
  }
}
