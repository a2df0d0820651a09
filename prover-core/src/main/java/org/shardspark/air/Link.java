package org.shardspark.air;

import org.jspecify.annotations.Nullable;
import org.shardspark.internal.ownair.OwnMachine;

/**
 * Carries a value from each shard to the next, from {@link Machine.Builder#link}. An end of the run
 * that is not fixed here is the prover's choice, which the verifier shows. Values lie between −p
 * and p, for the {@linkplain Machine#modulus prime} p.
 */
public final class Link {
  private final String start;
  private final String end;
  private @Nullable Long first;
  private @Nullable Long last;

  Link(String start, String end) {
    this.start = start;
    this.end = end;
  }

  /** Fixes the value at which the first shard starts. */
  public Link first(long value) {
    first = value;
    return this;
  }

  /** Fixes the value at which the last shard ends. */
  public Link last(long value) {
    last = value;
    return this;
  }

  OwnMachine.Link describe() {
    return new OwnMachine.Link(start, end, first, last);
  }
}
