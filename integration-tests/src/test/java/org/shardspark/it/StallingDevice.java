package org.shardspark.it;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkEnv;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.field.Ext;

/** Enters the job's {@link Trap} in the middle of shard 1's proof. */
public final class StallingDevice extends Fault {
  /** How many such devices this JVM has open. */
  static final AtomicInteger OPEN = new AtomicInteger();

  @Override
  public Backend apply(Backend backend) {
    OPEN.incrementAndGet();
    return intercept(
        Backend.class, super.apply(backend), "close", nothing -> OPEN.decrementAndGet());
  }

  @Override
  void strike(int attempt, Ext[] sums) {
    new Trap(Path.of(SparkEnv.get().conf().get("spark.hadoop." + Trap.FOLDER))).enter();
  }
}
