package org.shardspark.internal.gpu.zerocheck;

import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.gpu.constraints.ChipLayout;
import org.shardspark.internal.ptx.Reading;

/** What every kernel of one round reads. */
record ZerocheckRound(
    Reading reading,
    Items items,
    StructPointer<ChipLayout> layouts,
    Pointer publicValues,
    Pointer eq) {
  /** {@code eq} has the weights of all rows' pairs. */
  static ZerocheckRound ofPairs(
      int index, Span rows, StructPointer<ChipLayout> layouts, Pointer publicValues, Pointer eq) {
    Reading reading = index == 0 ? Reading.BASE_PAIRS : Reading.EXT_PAIRS;
    Items pairs = new Items(rows, index + 1);
    return new ZerocheckRound(
        reading, pairs, layouts, publicValues, eq.plus((long) pairs.first() * Words.EXT_BYTES));
  }

  /** For a round over pairs. */
  int index() {
    return items.logRows() - 1;
  }

  /** A thread block for each of some tiles of items, with a warp for each point. */
  Grid grid(int tiles, int points) {
    int together = reading == Reading.LANES ? 4 : points;
    return new Grid(tiles, points / together, Grid.WARP, together);
  }
}
