package org.shardspark.internal.ptx;

/** What a chunk finds in a column. */
public enum Reading {
  /** Pairs of rows in the base field, as in the zerocheck's first round. */
  BASE_PAIRS,
  /** Pairs of rows in the extension, as in its later rounds. */
  EXT_PAIRS,
  /** One cell in the base field for each lane of a block. */
  LANES
}
