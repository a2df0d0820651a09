package org.shardspark.internal.executor;

import org.apache.spark.TaskContext;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.slf4j.LoggerFactory;

/** The Spark task of one shard. It sorts failures into those that Spark retries and the rest. */
public final class ShardTask {
  private ShardTask() {}

  public static ShardOutcome run(JobSpec job, TaskContext task) {
    int shard = task.partitionId();
    Timeline timeline = new Timeline(job.start());
    // The machine is parsed on another thread while this one wakes the CUDA driver.
    try (Lease<ExecutorState.OpenBatch> batch = ExecutorState.batch(job)) {
      DeviceChoice choice;
      try {
        choice = ExecutorState.choose(job.settings(), task);
      } catch (DeviceException unusable) {
        return failed(shard, unusable);
      }
      return new ShardWork(job, shard, batch, choice, timeline).run();
    } catch (BadInputException | InvalidException e) {
      return failed(shard, e);
    } catch (DeviceException e) {
      if (!e.deviceLost()) {
        throw retry(shard, e);
      }
      if (ExecutorState.isDriver()) {
        return failed(
            shard,
            new SystemException(
                Failure.sentence(e)
                    + " The device is lost to this JVM; run again in a new one to resume.",
                e));
      }
      throw new DeviceLostError(Failure.of(e).inShard(shard).message(), e);
    } catch (RuntimeException | OutOfMemoryError e) {
      throw retry(shard, e);
    }
  }

  private static ShardOutcome failed(int shard, RuntimeException cause) {
    LoggerFactory.getLogger(ShardTask.class).info("Shard {} failed for good", shard, cause);
    return new ShardOutcome.Failed(Failure.of(cause).inShard(shard));
  }

  /** Without the cause of a lack of memory, on seeing which Spark would end the JVM. */
  private static SystemException retry(int shard, Throwable cause) {
    return new SystemException(
        Failure.of(cause).inShard(shard).message(), cause instanceof Error ? null : cause);
  }

  /** Spark reports a task that throws such an error, then ends the executor and starts another. */
  private static final class DeviceLostError extends VirtualMachineError {
    private static final long serialVersionUID = 1;

    DeviceLostError(String message, Throwable cause) {
      super(message, cause);
    }
  }
}
