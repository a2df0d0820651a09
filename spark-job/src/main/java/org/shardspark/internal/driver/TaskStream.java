package org.shardspark.internal.driver;

import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.SparkListener;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;
import scala.util.Try;

/**
 * A running Spark job whose results are taken one at a time, as they arrive. Closing it cancels the
 * tasks that are left. Spark's Java API has neither, so this class holds our use of its Scala one.
 */
public final class TaskStream implements AutoCloseable {
  private static final String DESCRIPTION = "spark.job.description";
  private static final ClassTag<String> STRINGS = ClassTag.apply(String.class);

  /**
   * Spark stops its queue of events when the last listener is removed. If an interrupt strikes
   * then, the queue never ends, and the context hangs when it is stopped. So one listener stays.
   */
  private static final Set<SparkContext> WITH_LASTING_LISTENER =
      Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));

  /** The work of one partition. */
  public interface Task extends Serializable {
    String run(TaskContext context);
  }

  /**
   * What a job does, and what each of its partitions is called in a sentence.
   *
   * @param earlierAttempts the jobs that have failed at the same work
   */
  public record Names(String job, IntFunction<String> partition, int earlierAttempts) {
    public Names(String job, IntFunction<String> partition) {
      this(job, partition, 0);
    }
  }

  public record Result(int partition, String text) {}

  private final SparkContext spark;
  private final FailedAttempts listener;
  private final BlockingQueue<Supplier<Result>> arrivals = new LinkedBlockingQueue<>();
  private final Consumer<Supplier<Result>> taker;
  private final SimpleFutureAction<BoxedUnit> job;

  private TaskStream(
      SparkContext spark,
      RDD<String> results,
      Names names,
      Consumer<String> failures,
      @Nullable Consumer<Supplier<Result>> taker) {
    this.spark = spark;
    this.taker = taker == null ? arrivals::add : taker;
    this.listener = new FailedAttempts(results.id(), names, failures);
    List<Object> partitions =
        IntStream.range(0, results.getNumPartitions()).<Object>mapToObj(i -> i).toList();
    if (WITH_LASTING_LISTENER.add(spark)) {
      spark.addSparkListener(new SparkListener() {});
    }
    spark.addSparkListener(listener);
    this.job =
        spark.submitJob(
            results, new OnlyElement(), seq(partitions), this::arrived, () -> BoxedUnit.UNIT);
    job.onComplete(this::ended, ExecutionContext.fromExecutor(Runnable::run));
  }

  /** {@code failures} is told of each attempt that fails. */
  public static TaskStream submit(
      JavaSparkContext spark, Names names, int partitions, Task task, Consumer<String> failures) {
    RDD<String> nothing = spark.parallelize(List.<String>of(), partitions).rdd();
    return submit(
        spark, names, nothing.mapPartitions(new Body(task), false, STRINGS), failures, null);
  }

  /** With the preferred locations of each partition. */
  public static TaskStream submitNear(
      JavaSparkContext spark,
      Names names,
      List<List<String>> places,
      Task task,
      Consumer<String> failures) {
    return submitTo(null, spark, names, places, task, failures);
  }

  /** The same. A {@code taker} gets on Spark's threads what {@link #next} would give. */
  static TaskStream submitTo(
      @Nullable Consumer<Supplier<Result>> taker,
      JavaSparkContext spark,
      Names names,
      List<List<String>> places,
      Task task,
      Consumer<String> failures) {
    List<Tuple2<String, Seq<String>>> partitions =
        places.stream().map(near -> new Tuple2<>("", seq(near))).toList();
    RDD<String> nothing = spark.sc().makeRDD(seq(partitions), STRINGS);
    return submit(
        spark, names, nothing.mapPartitions(new Body(task), false, STRINGS), failures, taker);
  }

  /** As a barrier stage: Spark starts all tasks or none, and fails the job with any of them. */
  static TaskStream submitTogether(
      JavaSparkContext spark, Names names, int partitions, Task task, Consumer<String> failures) {
    RDD<String> nothing = spark.parallelize(List.<String>of(), partitions).rdd();
    return submit(
        spark,
        names,
        nothing.barrier().mapPartitions(new Body(task), false, STRINGS),
        failures,
        null);
  }

  private static TaskStream submit(
      JavaSparkContext spark,
      Names names,
      RDD<String> results,
      Consumer<String> failures,
      @Nullable Consumer<Supplier<Result>> taker) {
    results.setName(names.job());
    String callersDescription = spark.getLocalProperty(DESCRIPTION);
    spark.setLocalProperty(DESCRIPTION, names.job());
    try {
      return new TaskStream(spark.sc(), results, names, failures, taker);
    } finally {
      spark.setLocalProperty(DESCRIPTION, callersDescription);
    }
  }

  /** Waits for as long as {@code patience} until a task starts or the job ends. */
  boolean starts(Duration patience) {
    return Waits.until(() -> listener.hasStarted() || job.isCompleted(), patience);
  }

  /** Why the first task that failed did so. It is known once the stream is closed. */
  Optional<String> firstFailure() {
    return listener.first();
  }

  /** Throws {@link SystemException} once Spark has given up. */
  public Result next() {
    try {
      return arrivals.take().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SystemException("The job was interrupted. Run it again to resume.", e);
    }
  }

  /** Whether it can be closed without a wait. */
  boolean hasEnded() {
    return job.isCompleted() && listener.hasHeardAll();
  }

  void cancel() {
    if (!spark.isStopped() && !job.isCompleted()) {
      job.cancel();
    }
  }

  @Override
  public void close() {
    cancel();
    if (!spark.isStopped()) {
      listener.awaitLastEvent();
      spark.removeSparkListener(listener);
    }
  }

  private BoxedUnit arrived(Object partition, String text) {
    taker.accept(() -> new Result((Integer) partition, text));
    return BoxedUnit.UNIT;
  }

  private boolean ended(Try<BoxedUnit> outcome) {
    if (outcome.isFailure()) {
      taker.accept(
          () -> {
            throw gaveUp(outcome.failed().get());
          });
    }
    return true;
  }

  private static <T> Seq<T> seq(List<T> list) {
    return CollectionConverters.asScala(list).toSeq();
  }

  private static SystemException gaveUp(Throwable abort) {
    Throwable reason = abort.getCause() instanceof SystemException ours ? ours : abort;
    return new SystemException(
        Failure.sentence(reason) + " Spark has given up; once that is mended, run again.", abort);
  }

  private static final class Body
      extends AbstractFunction1<
          scala.collection.Iterator<String>, scala.collection.Iterator<String>>
      implements Serializable {
    private static final long serialVersionUID = 1;

    private final Task task;

    Body(Task task) {
      this.task = task;
    }

    @Override
    public scala.collection.Iterator<String> apply(scala.collection.Iterator<String> nothing) {
      return CollectionConverters.asScala(List.of(task.run(TaskContext.get())).iterator());
    }
  }

  private static final class OnlyElement
      extends AbstractFunction1<scala.collection.Iterator<String>, String> implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public String apply(scala.collection.Iterator<String> elements) {
      return elements.next();
    }
  }
}
