package org.shardspark.internal.driver;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;
import scala.util.Try;

/**
 * A running Spark job whose results are taken one at a time, as they arrive. Closing it cancels the
 * tasks that are left. Spark's Java API has neither, so this class holds our use of its Scala one.
 */
final class TaskStream implements AutoCloseable {
  private static final String DESCRIPTION = "spark.job.description";

  /** The work of one partition. */
  interface Task extends Serializable {
    String run(TaskContext context);
  }

  /** What a job does, and what each of its partitions is called in a sentence. */
  record Names(String job, IntFunction<String> partition) {}

  record Result(int partition, String text) {}

  private final SparkContext spark;
  private final FailedAttempts listener;
  private final BlockingQueue<Supplier<Result>> arrivals = new LinkedBlockingQueue<>();
  private final SimpleFutureAction<BoxedUnit> job;

  private TaskStream(
      SparkContext spark, JavaRDD<String> results, Names names, Consumer<String> failures) {
    this.spark = spark;
    this.listener = new FailedAttempts(results.id(), names.partition(), failures);
    List<Object> partitions =
        IntStream.range(0, results.getNumPartitions()).<Object>mapToObj(i -> i).toList();
    spark.addSparkListener(listener);
    this.job =
        spark.submitJob(
            results.rdd(),
            new OnlyElement(),
            CollectionConverters.asScala(partitions).toSeq(),
            this::arrived,
            () -> BoxedUnit.UNIT);
    job.onComplete(this::ended, ExecutionContext.fromExecutor(Runnable::run));
  }

  /** {@code failures} is told of each attempt that fails. */
  static TaskStream submit(
      JavaSparkContext spark, Names names, int partitions, Task task, Consumer<String> failures) {
    JavaRDD<String> results =
        spark
            .parallelize(List.<String>of(), partitions)
            .mapPartitions(nothing -> List.of(task.run(TaskContext.get())).iterator())
            .setName(names.job());
    String callersDescription = spark.getLocalProperty(DESCRIPTION);
    spark.setLocalProperty(DESCRIPTION, names.job());
    try {
      return new TaskStream(spark.sc(), results, names, failures);
    } finally {
      spark.setLocalProperty(DESCRIPTION, callersDescription);
    }
  }

  /** Throws {@link SystemException} once Spark has given up. */
  Result next() {
    try {
      return arrivals.take().get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SystemException("The job was interrupted. Run it again to resume.", e);
    }
  }

  @Override
  public void close() {
    if (!spark.isStopped()) {
      job.cancel();
      listener.awaitLastEvent();
      spark.removeSparkListener(listener);
    }
  }

  private BoxedUnit arrived(Object partition, String text) {
    arrivals.add(() -> new Result((Integer) partition, text));
    return BoxedUnit.UNIT;
  }

  private boolean ended(Try<BoxedUnit> outcome) {
    return outcome.isFailure()
        && arrivals.add(
            () -> {
              throw gaveUp(outcome.failed().get());
            });
  }

  private static SystemException gaveUp(Throwable abort) {
    Throwable reason = abort.getCause() instanceof SystemException ours ? ours : abort;
    return new SystemException(
        Failure.sentence(reason) + " Spark has given up; once that is mended, run again to resume.",
        abort);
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
