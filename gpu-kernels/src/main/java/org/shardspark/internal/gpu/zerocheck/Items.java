package org.shardspark.internal.gpu.zerocheck;

import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.field.Bits;

/** What a launch takes of each table: those of some rows that it has, 2^logRows to an item. */
record Items(Span rows, int logRows) {
  static final Span ALL_ROWS = new Span(0, Integer.MAX_VALUE);

  int of(ZerocheckTables.Entry table) {
    int own = Math.min(rows.length(), Math.max(0, table.table().height() - rows.start()));
    return Bits.shiftCeiling(own, logRows);
  }

  /** How many items come before those. */
  int first() {
    return rows.start() >> logRows;
  }
}
