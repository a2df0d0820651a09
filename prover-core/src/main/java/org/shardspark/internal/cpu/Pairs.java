package org.shardspark.internal.cpu;

import org.shardspark.internal.field.Ext;

/** A tile of a column's pairs: entries 2j, and entries 2j + 1. */
record Pairs(Tile even, Tile odd) {
  /** Makes one entry of each pair of a tile. */
  interface Fold {
    Tile apply(Pairs pairs, int firstPair);
  }

  Pairs() {
    this(new Tile(), new Tile());
  }

  /** Folds a whole column into another. */
  static void map(Workers workers, Column from, Column to, Fold fold) {
    workers.forEachTile(
        from.pairs(),
        () -> {
          Pairs pairs = new Pairs();
          return first -> fold.apply(pairs.load(from, first), first).store(to, first);
        });
  }

  Pairs load(Column column, int firstPair) {
    even.loadSide(column, firstPair, 0);
    odd.loadSide(column, firstPair, 1);
    return this;
  }

  /** The line through each pair at x. Overwrites the pairs. */
  Tile at(Ext x) {
    return even.interpolate(odd, x);
  }
}
