package org.shardspark.internal.device;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.pool.Pool;

/** The open devices of one JVM. */
public final class Devices {
  private final Function<DeviceKey, Backend> backends;
  private final Map<String, BusyClock> clocks = new ConcurrentHashMap<>();

  /** A device has a budget of its own, so only time and its rivals close it. */
  private final Pool<DeviceKey, Device> open =
      new Pool<>(
          0,
          new Pool.Keeper<>() {
            @Override
            public long bytes(Device device) {
              return 0;
            }

            @Override
            public void close(Device device) {
              device.close();
            }
          });

  public Devices(Function<DeviceKey, Backend> backends) {
    this.backends = backends;
  }

  /** It stays open for {@code keepWarm} after the last lease has ended. */
  public Lease<Device> lease(DeviceKey key, Duration keepWarm) {
    open.closeIdle(key::competesWith);
    return open.share(
        key,
        () -> new Device(key, backends.apply(key), clockOf(key)),
        CompletableFuture.delayedExecutor(keepWarm.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** How long each device, such as "gpu0" or "cpu", has had a proof on it in this JVM. */
  public Map<String, Double> busySeconds() {
    return clocks.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, clock -> clock.getValue().seconds()));
  }

  public void closeIdle() {
    open.closeIdle();
  }

  /** A task that hangs keeps its turn on its device, and no later request should wait for that. */
  public void abandonAll() {
    open.abandonAll();
    clocks.clear();
  }

  private BusyClock clockOf(DeviceKey key) {
    String name = key.ordinal().map(card -> "gpu" + card).orElse("cpu");
    return clocks.computeIfAbsent(name, any -> new BusyClock(System::nanoTime));
  }
}
