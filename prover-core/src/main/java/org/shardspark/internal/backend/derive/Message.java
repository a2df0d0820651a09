package org.shardspark.internal.backend.derive;

import java.util.List;
import org.shardspark.internal.air.Quadratic;

/** A lookup that gets a row of the {@link GlobalTable}. Its values go to {@link #COLUMNS}. */
public record Message(Quadratic multiplicity, List<Quadratic> values) {
  public static final List<Integer> COLUMNS =
      List.of(
          0, 1, 2, 3, 4, 5, 6, 7, GlobalTable.IS_SEND, GlobalTable.IS_RECEIVE, GlobalTable.KIND);
}
