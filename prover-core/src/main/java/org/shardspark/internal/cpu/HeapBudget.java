package org.shardspark.internal.cpu;

import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Resource;

/** Admits work by the bytes that it will take from the heap. */
final class HeapBudget {
  /** Bytes that have been promised to a workspace. */
  final class Lease implements Resource {
    private final boolean lean;
    private long bytes;

    private Lease(long bytes, boolean lean) {
      this.bytes = bytes;
      this.lean = lean;
    }

    boolean isLean() {
      return lean;
    }

    @Override
    public void close() {
      synchronized (HeapBudget.this) {
        leased -= bytes;
        bytes = 0;
        HeapBudget.this.notifyAll();
      }
    }
  }

  private final long capacity;
  private long leased;

  HeapBudget(long capacity) {
    this.capacity = capacity;
  }

  synchronized Lease lease(Footprint footprint) {
    leased += footprint.bytes();
    return new Lease(footprint.bytes(), footprint.bytes() > capacity);
  }
}
