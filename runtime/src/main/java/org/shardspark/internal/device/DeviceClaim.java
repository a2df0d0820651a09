package org.shardspark.internal.device;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.settings.Settings;

/**
 * The key of the device that a task may use. Whole shards queue for one device. Members of splits
 * wait for each other, so one that queued behind another would wait for ever: those that share a
 * JVM each get a device of their own, with its own memory.
 */
public record DeviceClaim(DeviceKey key, boolean alone) implements Resource {
  private static final Set<DeviceKey> TAKEN = ConcurrentHashMap.newKeySet();

  public static DeviceClaim of(DeviceChoice choice, Settings settings, int members) {
    DeviceKey key = DeviceKey.of(choice, settings);
    while (members > 1 && !TAKEN.add(key)) {
      key = key.nextCopy();
    }
    return new DeviceClaim(key, members > 1);
  }

  @Override
  public void close() {
    if (alone) {
      TAKEN.remove(key);
    }
  }
}
