package org.shardspark.internal.executor;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.shardspark.internal.backend.DaemonThreads;

/**
 * Values that are costly to open and that the tasks of one JVM share. A value opens on a thread of
 * its own, so that a task can start several at once. Once no task holds it, it closes after a
 * while, or as soon as a value with another key is wanted.
 */
final class Shared<K, V> {
  private final Consumer<V> closer;
  private final Executor afterAWhile;
  private final Map<K, Entry> entries = new HashMap<>();

  Shared(Consumer<V> closer, Executor afterAWhile) {
    this.closer = closer;
    this.afterAWhile = afterAWhile;
  }

  /** Returns at once. A value that failed to open is opened again for the next caller. */
  Lease<V> lease(K key, Supplier<V> opener) {
    return lease(key, opener, afterAWhile);
  }

  /** With another while, if this is the last lease to end. */
  synchronized Lease<V> lease(K key, Supplier<V> opener, Executor whenIdle) {
    Entry found = entries.get(key);
    if (found == null || found.value.isCompletedExceptionally()) {
      closeIdle();
      found = new Entry(key, CompletableFuture.supplyAsync(opener, Shared::startThread));
      entries.put(key, found);
    }
    Entry entry = found;
    entry.leased++;
    return new Lease<>(entry.value, () -> release(entry, whenIdle));
  }

  synchronized void closeIdle() {
    List.copyOf(entries.values()).forEach(entry -> closeIfIdleSince(entry, entry.returned));
  }

  /** Later callers get new values. These are never closed, because that might never return. */
  synchronized void abandonAll() {
    entries.clear();
  }

  private synchronized void release(Entry entry, Executor whenIdle) {
    long returned = ++entry.returned;
    if (returned == entry.leased) {
      whenIdle.execute(() -> closeIfIdleSince(entry, returned));
    }
  }

  private synchronized void closeIfIdleSince(Entry entry, long returned) {
    if (entry.leased == returned && entries.remove(entry.key, entry)) {
      CompletableFuture<Void> unused = entry.value.thenAccept(closer);
    }
  }

  private static void startThread(Runnable work) {
    new DaemonThreads("shardspark-open").newThread(work).start();
  }

  private final class Entry {
    final K key;
    final CompletableFuture<V> value;
    long leased;
    long returned;

    Entry(K key, CompletableFuture<V> value) {
      this.key = key;
      this.value = value;
    }
  }
}
