package org.shardspark.internal.shard;

import java.util.function.Function;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceClaim;
import org.shardspark.internal.exchange.Link;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.work.Worker;
import org.slf4j.LoggerFactory;

/** One task's visits to its executor's device, for one proof. */
public final class DeviceVisits {
  /** About two minutes for each attempt. */
  private static final int MAX_WAITS_FOR_MEMORY = 9;

  /** Before a split proof, the first member tells the others whether it has kept one. */
  private static final int EXCHANGES_BEFORE_PROVING = 1;

  private final String subject;
  private final Worker worker;
  private final Reducer members;
  private int waitsForMemory;

  /** {@code members} are those that make this proof together. */
  public DeviceVisits(String subject, Worker worker, Reducer members) {
    this.subject = subject;
    this.worker = worker;
    this.members = members;
  }

  /** While the card is full, the task waits with nothing held, so that others can go on. */
  public <T> T patiently(Function<Device, T> visit) {
    while (true) {
      try {
        return once(visit);
      } catch (DeviceException e) {
        // A member cannot start again once the others have heard from its proof.
        if (!e.isOutOfMemory()
            || (members instanceof Link link && link.exchanges() > EXCHANGES_BEFORE_PROVING)) {
          throw e;
        }
        if (waitsForMemory == MAX_WAITS_FOR_MEMORY) {
          String remedy = " End what else uses the card, or make smaller shards.";
          throw new DeviceException(Failure.sentence(e) + remedy, false, e);
        }
        LoggerFactory.getLogger(DeviceVisits.class).warn("{} waits: {}", subject, e.getMessage());
        Waits.backOff(waitsForMemory++);
      }
    }
  }

  int waitsForMemory() {
    return waitsForMemory;
  }

  private <T> T once(Function<Device, T> visit) {
    Settings settings = worker.settings();
    try (DeviceClaim claim = DeviceClaim.of(worker.device(), settings, members.share().count());
        Lease<Device> lease = worker.warm().devices().lease(claim.key(), settings.keepWarm())) {
      Device device = worker.steps().untimed("open", lease::get);
      try {
        return visit.apply(device);
      } catch (DeviceException e) {
        if (e.isOutOfMemory()) {
          device.provers().closeIdle();
        }
        throw e;
      }
    }
  }
}
