package org.shardspark.internal.service.access;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/**
 * Lets each signed call through once. A nonce is the time in nanoseconds, from an origin that each
 * driver draws anew. So issuing one stores nothing, clients that share a key never get the same,
 * and neither an old one nor an earlier driver's has to be remembered.
 */
public final class Nonces {
  private static final long LIFETIME_NANOS = Duration.ofMinutes(5).toNanos();

  private record Use(long nonce, String signer) {}

  private final LongSupplier nanos;
  private final long origin;
  private final long first;
  private final NavigableSet<Use> used =
      new TreeSet<>(Comparator.comparingLong(Use::nonce).thenComparing(Use::signer));
  private long latest;

  public Nonces(LongSupplier nanos) {
    this.nanos = nanos;
    this.first = new SecureRandom().nextLong(1L << 60, 1L << 62);
    this.origin = nanos.getAsLong() - first;
    this.latest = first;
  }

  public synchronized long issue() {
    latest = Math.max(latest + 1, now());
    return latest;
  }

  public synchronized void use(String signer, long nonce) {
    long oldest = Math.max(first, now() - LIFETIME_NANOS);
    used.headSet(new Use(oldest, "")).clear();
    if (nonce < oldest || nonce > Math.max(latest, now())) {
      throw Refusal.Kind.STALE.because(
          "The call's nonce is too old, or is not this driver's. Ask for a new one, and sign again.");
    }
    if (!used.add(new Use(nonce, signer))) {
      throw Refusal.Kind.DENIED.because(
          "The call is a replay: its nonce has been used. Ask for a new one, and sign again.");
    }
  }

  private long now() {
    return nanos.getAsLong() - origin;
  }
}
