package org.shardspark.internal.driver;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;
import org.jspecify.annotations.Nullable;

/** Reports the failed attempts at one RDD's tasks, which a successful retry would hide. */
final class FailedAttempts extends SparkListener {
  /** Spark drops events when its queue is full, the last one too. */
  private static final int PATIENCE_SECONDS = 10;

  private final CountDownLatch stageEnded = new CountDownLatch(1);
  private final int rddId;
  private final TaskStream.Names names;
  private final Consumer<String> sentences;
  private int stageId = -1;
  private volatile boolean started;
  private volatile @Nullable String first;

  FailedAttempts(int rddId, TaskStream.Names names, Consumer<String> sentences) {
    this.rddId = rddId;
    this.names = names;
    this.sentences = sentences;
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    if (event.stageInfo().rddInfos().exists(rdd -> rdd.id() == rddId)) {
      stageId = event.stageInfo().stageId();
    }
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart event) {
    if (event.stageId() == stageId) {
      started = true;
    }
  }

  boolean hasStarted() {
    return started;
  }

  boolean hasHeardAll() {
    return stageEnded.getCount() == 0;
  }

  Optional<String> first() {
    return Optional.ofNullable(first);
  }

  /** Events reach a listener later than results reach the driver. */
  void awaitLastEvent() {
    try {
      boolean unused = stageEnded.await(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    if (event.stageInfo().stageId() == stageId) {
      stageEnded.countDown();
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    if (event.stageId() == stageId
        && event.reason() instanceof TaskFailedReason reason
        && !(reason instanceof TaskKilled)) {
      TaskInfo task = event.taskInfo();
      String why =
          reason instanceof ExceptionFailure thrown
              ? thrown.description()
              : names.partition().apply(task.index()) + ": " + reason.toErrorString();
      String line = String.valueOf(why).lines().findFirst().orElse("");
      if (first == null) {
        first = line;
      }
      int attempt = names.earlierAttempts() + task.attemptNumber() + 1;
      sentences.accept(
          "Attempt %d failed on executor %s. %s".formatted(attempt, task.executorId(), line));
    }
  }
}
