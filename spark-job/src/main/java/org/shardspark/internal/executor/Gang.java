package org.shardspark.internal.executor;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.TaskContext;
import org.shardspark.internal.exchange.Link;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.settings.Settings;

/**
 * How the tasks of one attempt at split shards find each other.
 *
 * @param hub the name of the driver's endpoint
 * @param attempt how many attempts came before. Spark does not count them, as each is a new job
 */
public record Gang(String hub, int attempt) implements Serializable {
  private static final int WARM_UP_EXCHANGES = 5000;
  private static final int TIMED_EXCHANGES = 1001;

  /** The step's own deadline comes first, and says which step was late. */
  Link join(Settings settings, TaskContext task) {
    return new Link(
        DriverRpc.connect(hub, settings.stepTimeout().multipliedBy(2)),
        task.partitionId(),
        settings.split());
  }

  /** The median time of adding up a round's sums, in milliseconds. */
  public double timeExchange(Settings settings, TaskContext task) {
    Link link = join(settings, task);
    long[] nanos = new long[WARM_UP_EXCHANGES + TIMED_EXCHANGES];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      link.total(new Ext[] {KOALA_BEAR.one(), KOALA_BEAR.one()});
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos, WARM_UP_EXCHANGES, nanos.length);
    return nanos[WARM_UP_EXCHANGES + TIMED_EXCHANGES / 2] / 1e6;
  }
}
