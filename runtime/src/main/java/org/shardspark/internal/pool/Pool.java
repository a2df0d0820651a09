package org.shardspark.internal.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.report.Waits;

/**
 * Values that are costly to open, kept for the later tasks of one JVM. A value opens on a thread of
 * its own, so that a task can start several at once. Those that nobody holds close when they take
 * more bytes than the budget, the least recently used first. The last to be returned always stays,
 * since the next task of its request is about to want it.
 */
public final class Pool<K, V> {
  /** For values that stay until their room is needed. */
  public static final Executor NEVER = closing -> {};

  /** How a pool treats its values. */
  public interface Keeper<V> {
    /** What the value takes now. */
    long bytes(V value);

    default void close(V value) {}

    /** A value that is not is closed, and never lent again. */
    default boolean isSound(V value) {
      return true;
    }

    /** Whether an opener is interrupted once nobody waits for it, so that the next starts anew. */
    default boolean mayHang() {
      return false;
    }
  }

  private final long idleBudget;
  private final Keeper<V> keeper;

  /** In the order of their last return. */
  private final List<Entry> entries = new ArrayList<>();

  private CompletableFuture<?> closings = CompletableFuture.completedFuture(true);

  public Pool(long idleBudget, Keeper<V> keeper) {
    this.idleBudget = idleBudget;
    this.keeper = keeper;
  }

  /** Returns at once. All holders of one key get the same value. */
  public Lease<V> share(K key, Supplier<V> opener) {
    return share(key, opener, NEVER);
  }

  /** If this is the last lease to end, the value closes once {@code whenIdle} says so. */
  public Lease<V> share(K key, Supplier<V> opener, Executor whenIdle) {
    return new Holder(key, opener, whenIdle, false);
  }

  /** As {@link #share}, but each holder gets a value that no other has at the time. */
  public Lease<V> borrow(K key, Supplier<V> opener, Executor whenIdle) {
    return new Holder(key, opener, whenIdle, true);
  }

  public void closeIdle() {
    closeIdle(key -> true);
  }

  public synchronized void closeIdle(Predicate<K> unwanted) {
    idle().stream().filter(entry -> unwanted.test(entry.key)).forEach(this::close);
  }

  /** Closes idle values, the least recently used first, until there are none or it is enough. */
  public synchronized void closeIdleUntil(BooleanSupplier enough) {
    for (Entry entry : idle()) {
      if (enough.getAsBoolean()) {
        return;
      }
      close(entry);
    }
  }

  /** Runs an action once all that was closed is gone, which waits for those still opening. */
  public synchronized void afterClosings(Runnable action) {
    CompletableFuture<?> unused = closings.whenComplete((nothing, failure) -> action.run());
  }

  /** Later callers get new values. These are never closed, because that might never return. */
  public synchronized void abandonAll() {
    entries.clear();
  }

  private synchronized Optional<Entry> takeOpen(K key, boolean alone) {
    idle().stream().filter(entry -> !entry.isSound()).forEach(this::close);
    Optional<Entry> found =
        entries.stream()
            .filter(entry -> entry.key.equals(key) && !entry.value.isCompletedExceptionally())
            .filter(entry -> !alone || entry.isIdle())
            .reduce((older, newer) -> newer);
    found.ifPresent(entry -> entry.leased++);
    return found;
  }

  private synchronized void release(Entry entry, Executor whenIdle) {
    long returned = ++entry.returned;
    if (!entry.isIdle() || !entries.remove(entry)) {
      return;
    }
    entries.add(entry);
    if (!entry.isSound()) {
      close(entry);
      return;
    }
    if (keeper.mayHang() && !entry.value.isDone()) {
      entry.opener.interrupt();
      close(entry);
      return;
    }
    closeIdleUntil(
        () -> idle().size() == 1 || idle().stream().mapToLong(Entry::bytes).sum() <= idleBudget);
    whenIdle.execute(() -> closeIfIdleSince(entry, returned));
  }

  private synchronized void closeIfIdleSince(Entry entry, long returned) {
    if (entry.leased == returned) {
      close(entry);
    }
  }

  private List<Entry> idle() {
    return entries.stream().filter(Entry::isIdle).toList();
  }

  private void close(Entry entry) {
    if (entries.remove(entry)) {
      closings = CompletableFuture.allOf(closings, entry.value.thenAccept(keeper::close));
    }
  }

  private final class Entry {
    final K key;
    final CompletableFuture<V> value;
    final Thread opener;
    long leased = 1;
    long returned;

    Entry(K key, Supplier<V> opening) {
      this.key = key;
      this.value = new CompletableFuture<>();
      this.opener =
          new DaemonThreads("shardspark-open")
              .newThread(
                  () -> {
                    CompletableFuture<V> unused = value.completeAsync(opening, Runnable::run);
                  });
      opener.start();
    }

    boolean isIdle() {
      return leased == returned;
    }

    boolean isSound() {
      return !value.isCompletedExceptionally() && (!value.isDone() || keeper.isSound(value.join()));
    }

    long bytes() {
      return value.isDone() && !value.isCompletedExceptionally() ? keeper.bytes(value.join()) : 0;
    }
  }

  private final class Holder implements Lease<V> {
    private final K key;
    private final Supplier<V> opener;
    private final Executor whenIdle;
    private final boolean alone;
    private Entry entry;
    private boolean openedHere;
    private boolean closed;

    Holder(K key, Supplier<V> opener, Executor whenIdle, boolean alone) {
      this.key = key;
      this.opener = opener;
      this.whenIdle = whenIdle;
      this.alone = alone;
      this.entry = take();
    }

    /** Another request may have tried to open the same value from files that were damaged. */
    @Override
    public V get() {
      while (true) {
        Entry awaited = current();
        try {
          return Waits.result(awaited.value);
        } catch (RuntimeException e) {
          if (!awaited.value.isCompletedExceptionally() || !replace(awaited)) {
            throw e;
          }
        }
      }
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        closed = true;
        release(entry, whenIdle);
      }
    }

    private synchronized Entry current() {
      return entry;
    }

    private synchronized boolean replace(Entry failed) {
      if (entry.equals(failed)) {
        if (openedHere || closed) {
          return false;
        }
        release(failed, whenIdle);
        entry = take();
      }
      return true;
    }

    private Entry take() {
      synchronized (Pool.this) {
        Optional<Entry> found = takeOpen(key, alone);
        if (found.isPresent()) {
          return found.get();
        }
        Entry fresh = new Entry(key, opener);
        entries.add(fresh);
        openedHere = true;
        return fresh;
      }
    }
  }
}
