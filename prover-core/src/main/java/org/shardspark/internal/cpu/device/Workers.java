package org.shardspark.internal.cpu.device;

import java.util.Arrays;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/**
 * The threads of a back end. Each thread that joins in a loop asks the supplier for a worker of its
 * own, which may therefore hold scratch space, and takes tasks until none is left.
 */
public final class Workers implements AutoCloseable {
  /** A task over a vector covers this many entries: whole tiles, and worth handing out. */
  private static final int LOG_RANGE = Tile.LOG_SIZE + 5;

  /** Adds a task's part to the sums of its thread. */
  public interface Adder {
    void add(int task, Ext[] sums);
  }

  private final int threads;
  private final ExecutorService pool;

  public Workers(int threads) {
    this.threads = threads;
    this.pool = Executors.newFixedThreadPool(threads, new DaemonThreads("shardspark-cpu"));
  }

  public String describe() {
    return "CPU, %d thread%s".formatted(threads, threads == 1 ? "" : "s");
  }

  /** Throws {@link CancellationException} if the calling thread is interrupted. */
  public void forEach(int tasks, Supplier<IntConsumer> workers) {
    forEach(tasks, threads, workers);
  }

  /** For workers whose scratch space is too large for every thread to have one. */
  public void forEach(int tasks, int maxWorkers, Supplier<IntConsumer> workers) {
    int joining = Math.min(tasks, Math.min(threads, maxWorkers));
    AtomicInteger next = new AtomicInteger();
    Callable<Void> drain =
        () -> {
          try {
            IntConsumer worker = workers.get();
            for (int task = next.getAndIncrement(); task < tasks; task = next.getAndIncrement()) {
              worker.accept(task);
            }
            return null;
          } finally {
            next.set(tasks);
          }
        };
    try {
      for (Future<Void> done : pool.invokeAll(Collections.nCopies(joining, drain))) {
        done.get();
      }
    } catch (InterruptedException e) {
      next.set(tasks);
      throw cancelled();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
  }

  /** Gives the workers the first entry of each tile of a vector. */
  public void forEachTile(int entries, Supplier<IntConsumer> workers) {
    forEach(
        ranges(entries),
        () -> {
          IntConsumer worker = workers.get();
          return range -> forEachTileOf(range, entries, worker);
        });
  }

  public Ext[] sum(Field field, int tasks, int width, Supplier<Adder> adders) {
    Queue<Ext[]> parts = new ConcurrentLinkedQueue<>();
    forEach(
        tasks,
        () -> {
          Adder adder = adders.get();
          Ext[] sums = field.zeros(width);
          parts.add(sums);
          return task -> adder.add(task, sums);
        });
    Ext[] total = field.zeros(width);
    parts.forEach(part -> Arrays.setAll(total, i -> total[i].plus(part[i])));
    return total;
  }

  /** Like {@link #sum}, but the adders get the first entry of each tile of a vector. */
  public Ext[] sumTiles(Field field, int entries, int width, Supplier<Adder> adders) {
    return sum(
        field,
        ranges(entries),
        width,
        () -> {
          Adder adder = adders.get();
          return (range, sums) -> forEachTileOf(range, entries, first -> adder.add(first, sums));
        });
  }

  /** How many tasks a vector is cut into. */
  public static int ranges(int entries) {
    return Bits.shiftCeiling(entries, LOG_RANGE);
  }

  public static void forEachTileOf(int range, int entries, IntConsumer action) {
    int end = (int) Math.min(entries, (range + 1L) << LOG_RANGE);
    for (int first = range << LOG_RANGE; first < end; first += Tile.SIZE) {
      action.accept(first);
    }
  }

  /** For a thread that was interrupted while it waited. It stays interrupted. */
  public static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("The work was interrupted");
  }

  @Override
  public void close() {
    pool.shutdown();
  }
}
