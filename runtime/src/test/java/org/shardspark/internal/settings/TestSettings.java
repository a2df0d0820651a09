package org.shardspark.internal.settings;

import java.time.Duration;

public final class TestSettings {
  public static final Settings ON_THE_CPU = withSizes(1 << 22, 19);

  private TestSettings() {}

  public static Settings withSizes(int shardCells, int logStackingHeight) {
    return new Settings(
        Settings.Device.CPU,
        new DeviceSettings(0, 1, 1, 1, null, 50),
        Duration.ofMinutes(1),
        1,
        Duration.ofMinutes(1),
        shardCells,
        logStackingHeight,
        100,
        null,
        0,
        new Settings.ProgramCache(null, 1L << 30));
  }
}
