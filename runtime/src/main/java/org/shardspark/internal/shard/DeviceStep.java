package org.shardspark.internal.shard;

import java.io.Serializable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceKey;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** A single step of a proof, which takes a turn on the device as a whole one would. */
public record DeviceStep<R>(String name, Class<R> resultType, Step<R> step) implements Work<R> {
  public interface Step<R> extends Serializable {
    R on(Backend backend);
  }

  @Override
  @SuppressWarnings("try")
  public R run(Worker worker) {
    Settings settings = worker.settings();
    DeviceKey key = DeviceKey.of(worker.device(), settings);
    try (Lease<Device> device = worker.warm().devices().lease(key, settings.keepWarm());
        Resource admission = worker.steps().untimed("open", device::get).admitShard();
        Resource turn = device.get().takeTurn()) {
      return worker.steps().untimed("compute", () -> step.on(device.get().vacated()));
    }
  }
}
