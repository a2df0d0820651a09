package org.shardspark.internal.cuda;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Bits;

/**
 * Admits work by its bytes of device memory. Each piece of work gets one slab, and slabs are kept
 * for later work, because the driver takes milliseconds to map and unmap them.
 */
public final class SlabPool implements Resource {
  /** Slabs grow in steps of up to 1/32 of their size, so that similar shards can share them. */
  private static final int LOG_STEPS = 5;

  private static final Duration DEADLINE = Duration.ofMinutes(30);

  /** Where slabs come from. */
  public interface Source {
    long allocate(long bytes);

    void free(long address);
  }

  /**
   * A run of the card's memory.
   *
   * @param resident whether it is held for so long that no work should wait for it
   */
  public record Slab(long address, long bytes, boolean resident) {}

  /** Not a record, since two that need the same bytes must keep their own places in line. */
  private static final class Waiter {
    final long least;

    Waiter(long least) {
      this.least = least;
    }
  }

  private final Source source;
  private final long capacity;
  private final List<Slab> idle = new ArrayList<>();
  private final List<Waiter> waiting = new ArrayList<>();
  private final List<Slab> overtaking = new ArrayList<>();
  private long lentBytes;
  private long residentBytes;

  public SlabPool(Source source, long capacity) {
    this.source = source;
    this.capacity = capacity;
  }

  /**
   * Waits for a slab of {@link Footprint#bytes}; or of {@link Footprint#leanBytes} if only that
   * fits beside the other work, or beside other processes. Work is admitted in order of arrival,
   * but may overtake the first in line if it leaves that one its room.
   */
  public synchronized Slab acquire(Footprint footprint, boolean resident) {
    Waiter waiter = new Waiter(footprint.least());
    waiting.add(waiter);
    try {
      Slab slab = take(footprint, awaitAllowance(waiter), resident);
      lentBytes += slab.bytes();
      if (resident) {
        residentBytes += slab.bytes();
      } else if (waiting.indexOf(waiter) > 0) {
        overtaking.add(slab);
      }
      return slab;
    } finally {
      waiting.remove(waiter);
      notifyAll();
    }
  }

  public long capacity() {
    return capacity;
  }

  /** The most that one piece of work can get, once the others have ended. */
  public synchronized long room() {
    return capacity - residentBytes;
  }

  public synchronized void release(Slab slab) {
    lentBytes -= slab.bytes();
    overtaking.remove(slab);
    if (slab.resident()) {
      residentBytes -= slab.bytes();
      source.free(slab.address());
    } else {
      idle.add(slab);
      idle.sort(Comparator.comparingLong(Slab::bytes));
    }
    notifyAll();
  }

  @Override
  public synchronized void close() {
    freeIdle();
  }

  private void freeIdle() {
    idle.forEach(slab -> source.free(slab.address()));
    idle.clear();
  }

  private long awaitAllowance(Waiter waiter) {
    long deadline = System.nanoTime() + DEADLINE.toNanos();
    long allowed = allowance(waiter);
    while (allowed < waiter.least) {
      waitUntil(deadline);
      allowed = allowance(waiter);
    }
    return allowed;
  }

  /** The first in line leaves room for the second where it can, so that both run at once. */
  private long allowance(Waiter waiter) {
    long room = room();
    if (waiter.least > room) {
      throw DeviceException.overBudget(
          "The work needs %d MiB of GPU memory, and %d MiB is left for it. Raise --gpu-memory, or make smaller shards."
              .formatted(waiter.least >> 20, Math.max(0, room) >> 20));
    }
    long free = capacity - lentBytes;
    Waiter first = waiting.get(0);
    if (!waiter.equals(first)) {
      return free >= first.least
          ? free - first.least
          : Math.min(free, room - first.least - total(overtaking));
    }
    long besideSecond = waiting.size() > 1 ? free - waiting.get(1).least : free;
    return besideSecond >= waiter.least ? besideSecond : free;
  }

  private Slab take(Footprint footprint, long most, boolean resident) {
    long bytes = footprint.bytes() <= most ? footprint.bytes() : footprint.least();
    try {
      return resident ? fresh(bytes, true) : reusedOrFresh(bytes, most);
    } catch (DeviceException e) {
      if (!e.isOutOfMemory()) {
        throw e;
      }
      freeIdle();
      return fresh(footprint.least(), resident);
    }
  }

  private Slab reusedOrFresh(long bytes, long most) {
    for (int i = 0; i < idle.size() && idle.get(i).bytes() <= most; i++) {
      if (idle.get(i).bytes() >= bytes) {
        return idle.remove(i);
      }
    }
    // Dropping one that is too small keeps the slabs as few as the proofs at once.
    if (!idle.isEmpty() && idle.get(0).bytes() < bytes) {
      source.free(idle.remove(0).address());
    }
    long step = Math.max(1, Long.highestOneBit(bytes) >> LOG_STEPS);
    return fresh(Math.min(Bits.roundUp(bytes, step), most), false);
  }

  private Slab fresh(long bytes, boolean resident) {
    while (lentBytes + total(idle) + bytes > capacity) {
      source.free(idle.remove(0).address());
    }
    return new Slab(source.allocate(bytes), bytes, resident);
  }

  private static long total(List<Slab> slabs) {
    return slabs.stream().mapToLong(Slab::bytes).sum();
  }

  @SuppressWarnings("WaitNotInLoop")
  private void waitUntil(long deadline) {
    long left = deadline - System.nanoTime();
    if (left <= 0) {
      throw new DeviceException(
          "No GPU memory came free in " + DEADLINE.toMinutes() + " minutes.", false, null);
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DeviceException("Interrupted while waiting for GPU memory.", false, e);
    }
  }
}
