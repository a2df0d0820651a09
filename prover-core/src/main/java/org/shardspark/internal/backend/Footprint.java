package org.shardspark.internal.backend;

/**
 * The most device memory that a piece of work holds at once.
 *
 * @param bytes when the codeword is kept from the commitment to the queries
 * @param leanBytes when that, and the largest part of each stage, is computed again instead. That
 *     is on a card, and {@link Backend#leastBytes} has each back end's own figure
 */
public record Footprint(long bytes, long leanBytes) {
  public static Footprint of(long bytes) {
    return new Footprint(bytes, bytes);
  }

  /** For work that is to be lean whatever room there is. */
  public static Footprint onlyLean(long leanBytes) {
    return new Footprint(Long.MAX_VALUE, leanBytes);
  }

  /** Encoding a codeword again can take more than keeping it, where little else is large. */
  public long least() {
    return Math.min(bytes, leanBytes);
  }
}
