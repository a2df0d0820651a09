package org.shardspark.internal.openvm.machine;

import org.shardspark.internal.hash.Digest;

/** The chips that the rules across segments read. They are the first of the machine. */
public enum SystemChip {
  PROGRAM(0, 0),
  /** The first pc, the last pc, the exit code and whether the program has ended. */
  CONNECTOR(1, 4),
  BOUNDARY(2, 0),
  /** The memory's first root and its last. */
  MERKLE(3, 2 * Digest.LENGTH);

  private final int id;
  private final int publicValues;

  SystemChip(int id, int publicValues) {
    this.id = id;
    this.publicValues = publicValues;
  }

  public int id() {
    return id;
  }

  public int publicValues() {
    return publicValues;
  }
}
