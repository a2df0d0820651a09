package org.shardspark.it;

import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.shardspark.internal.field.Ext;

/** Enters the job's {@link Trap} in the middle of shard 1's proof. */
public final class StallingDevice extends Fault {
  @Override
  void strike(int attempt, Ext[] sums) {
    new Trap(Path.of(SparkEnv.get().conf().get("spark.hadoop." + Trap.FOLDER))).enter();
  }
}
