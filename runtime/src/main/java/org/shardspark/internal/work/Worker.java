package org.shardspark.internal.work;

import java.nio.file.Path;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.warm.Warm;

/** What one attempt at an item has of the machine that runs it. */
public interface Worker {
  Settings settings();

  Configuration hadoop();

  Steps steps();

  Warm warm();

  /** Chosen on first use, which may wake the CUDA driver. */
  DeviceChoice device();

  /** The members of a split, or this worker alone. */
  Reducer members();

  /** As {@link Scheduler#hasExecutor} knows it. */
  String executorId();

  /** Such as "Executor 3 on host7". */
  String describe();

  /** The local copy of what {@link Scheduler#ship} has given this name. */
  Path shipped(String name);

  /** The way to a {@link Scheduler.Mailbox}. It stays usable after the attempt has ended. */
  ToLongFunction<String> mailbox(String name);
}
