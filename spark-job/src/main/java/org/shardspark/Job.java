package org.shardspark;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.api.PublicFailures;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Watcher;

/**
 * Work on a batch or a program that runs in the background. Any thread may watch it or cancel it.
 * Its Spark jobs have the job group and the tags of the thread that started it.
 *
 * <pre>{@code
 * Job<Proofs> job = batch.startProving("proofs");
 * while (!job.waitFor(500)) {
 *   System.out.printf("%d of %d%n", job.shardsDone(), job.shardCount());
 * }
 * Proofs proofs = job.result();
 * }</pre>
 *
 * @param <T> its result
 */
public final class Job<T> {
  private static final int CANCEL_AGAIN_MILLIS = 100;

  private final @Nullable JavaSparkContext spark;
  private final String tag = "shardspark-" + UUID.randomUUID();
  private final ConcurrentLinkedQueue<String> messages = new ConcurrentLinkedQueue<>();
  private final AtomicInteger shardsDone = new AtomicInteger();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final FutureTask<T> outcome;
  private final AtomicBoolean cancelled = new AtomicBoolean();
  private final Thread thread;
  private volatile int shardCount;
  private volatile long cycles;

  Job(@Nullable JavaSparkContext spark, int shardCount, Function<Watcher, T> work) {
    this.spark = spark;
    this.shardCount = shardCount;
    this.outcome = new FutureTask<>(() -> run(work));
    // A new thread inherits a copy of its parent's Spark properties.
    this.thread = new DaemonThreads("shardspark-job").newThread(outcome);
    thread.start();
  }

  /** For a program it is 0 until the guest has halted, and shards may be done before that. */
  public int shardCount() {
    return shardCount;
  }

  public int shardsDone() {
    return shardsDone.get();
  }

  /** How far an execution without a proof has got. It grows about once a second. */
  public long cycles() {
    return cycles;
  }

  /** The lines that the command would have printed so far: devices, shards and failed attempts. */
  public List<String> messages() {
    return messages(0);
  }

  /** The same without so many of the first. */
  public List<String> messages(int skipped) {
    return messages.stream().skip(skipped).toList();
  }

  /** Waits up to so many milliseconds, and returns whether it has ended, in whatever way. */
  public boolean waitFor(long millis) {
    try {
      return ended.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ShardsparkException(
          ShardsparkException.Kind.SYSTEM, "The wait was interrupted. The job goes on.", e);
    }
  }

  /** Waits for its end, and throws its failure if it has one. */
  public T result() {
    return PublicFailures.translating(() -> Waits.result(outcome));
  }

  /**
   * Returns once it has ended. Its tasks stop at their next step and close the devices that nothing
   * else uses. The proofs so far are kept for a later run.
   */
  public void cancel() {
    // A second interrupt would strike its cleaning up.
    if (cancelled.compareAndSet(false, true)) {
      thread.interrupt();
    }
    // Spark cancels only what has been submitted.
    while (!waitFor(0)) {
      if (spark != null) {
        spark.cancelJobsWithTag(tag);
      }
      boolean unused = waitFor(CANCEL_AGAIN_MILLIS);
    }
  }

  private T run(Function<Watcher, T> work) {
    try {
      if (spark != null) {
        spark.addJobTag(tag);
      }
      return work.apply(new Log());
    } catch (Exception e) {
      // Spark's waits throw checked exceptions that they do not declare.
      if (cancelled.get()) {
        throw new SystemException("The job was cancelled.", e);
      }
      throw e;
    } finally {
      ended.countDown();
    }
  }

  private final class Log implements Watcher {
    @Override
    public void accept(String line) {
      messages.add(line);
    }

    @Override
    public void shardDone() {
      shardsDone.incrementAndGet();
    }

    @Override
    public void counted(int shards) {
      shardCount = shards;
    }

    @Override
    public void ran(long cyclesSoFar) {
      cycles = cyclesSoFar;
    }
  }
}
