package org.shardspark.internal.device;

import java.util.Optional;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.settings.DeviceSettings;
import org.shardspark.internal.settings.Settings;

/**
 * All that a device depends on. Tasks with equal keys share one.
 *
 * @param ordinal the card, or none for the CPU
 * @param split into how many members shards are split
 * @param copy tells apart the devices of members that are in one JVM
 */
public record DeviceKey(Optional<Integer> ordinal, DeviceSettings settings, int split, int copy) {
  public static DeviceKey of(DeviceChoice choice, Settings settings) {
    return new DeviceKey(
        choice.gpu().map(GpuInfo::ordinal), settings.ofDevice(), settings.split(), 0);
  }

  DeviceKey nextCopy() {
    return new DeviceKey(ordinal, settings, split, copy + 1);
  }

  /** Whether the other would take memory that this one's budget counts on. */
  boolean competesWith(DeviceKey other) {
    return ordinal.equals(other.ordinal)
        && !(settings.equals(other.settings) && split == other.split);
  }
}
