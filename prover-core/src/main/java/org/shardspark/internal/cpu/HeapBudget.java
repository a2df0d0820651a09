package org.shardspark.internal.cpu;

import java.util.HashSet;
import java.util.Set;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cpu.device.Workers;

/**
 * Admits work by the bytes that it will take from the heap. Footprints allow for whole Merkle
 * trees, of which this back end keeps a thirty-second, so work that seems too large still runs,
 * alone.
 */
final class HeapBudget {
  /** Bytes that have been promised to a workspace. */
  final class Lease implements Resource {
    private final long bytes;
    private final boolean lean;

    private Lease(long bytes, boolean lean) {
      this.bytes = bytes;
      this.lean = lean;
    }

    boolean isLean() {
      return lean;
    }

    @Override
    public void close() {
      release(this);
    }
  }

  private static final int USUAL_BLOWUP = 4;

  private final long capacity;
  private final Set<Lease> resident = new HashSet<>();
  private final Set<Lease> working = new HashSet<>();

  HeapBudget(long capacity) {
    this.capacity = capacity;
  }

  /** A lean footprint is a card's, which holds one coset of the codeword where the heap has all. */
  static long leastBytes(Footprint footprint) {
    return Math.min(footprint.bytes(), USUAL_BLOWUP * footprint.leanBytes());
  }

  /** Waits until the work fits or no other is running. It is lean if it could not fit otherwise. */
  synchronized Lease lease(Footprint footprint) {
    boolean lean = footprint.bytes() > room();
    Lease lease = new Lease(lean ? leastBytes(footprint) : footprint.bytes(), lean);
    while (!working.isEmpty() && lease.bytes > room() - total(working)) {
      try {
        wait();
      } catch (InterruptedException e) {
        throw Workers.cancelled();
      }
    }
    working.add(lease);
    return lease;
  }

  /** For memory that is held so long that no work should wait for it. */
  synchronized Lease leaseResident(long bytes) {
    Lease lease = new Lease(bytes, false);
    resident.add(lease);
    return lease;
  }

  synchronized long room() {
    return capacity - total(resident);
  }

  private synchronized void release(Lease lease) {
    resident.remove(lease);
    working.remove(lease);
    notifyAll();
  }

  private static long total(Set<Lease> leases) {
    return leases.stream().mapToLong(lease -> lease.bytes).sum();
  }
}
