package org.shardspark.internal.sp1.rows.record;

import java.nio.LongBuffer;

/** One call of a precompile, with a view of its entries in a checkpoint's oracle. */
public final class Call {
  private final Precompile precompile;
  private final long clock;
  private final long[] arguments;
  private final long[] argumentClocks;
  private final LongBuffer entries;

  /** It keeps the arrays, which have one word for each argument. */
  public Call(
      Precompile precompile,
      long clock,
      long[] arguments,
      long[] argumentClocks,
      LongBuffer entries) {
    this.precompile = precompile;
    this.clock = clock;
    this.arguments = arguments;
    this.argumentClocks = argumentClocks;
    this.entries = entries;
  }

  public Precompile precompile() {
    return precompile;
  }

  public long clock() {
    return clock;
  }

  /** The register a0 for the index 0. */
  public long argument(int index) {
    return arguments[index];
  }

  /** The earlier clock of a register after a1. The precompile reads those at the call's clock. */
  public long argumentClock(int index) {
    return argumentClocks[index];
  }

  /** Entries are numbered as {@link Footprint} says. */
  public long entryClock(int entry) {
    return entries.get(2 * entry);
  }

  public long entryValue(int entry) {
    return entries.get(2 * entry + 1);
  }
}
