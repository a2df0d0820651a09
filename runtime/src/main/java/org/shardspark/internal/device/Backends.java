package org.shardspark.internal.device;

import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.KernelListener;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.gpu.GpuOptions;
import org.shardspark.internal.settings.DeviceSettings;

/** Opens the back end that a job's settings describe. */
public final class Backends {
  private Backends() {}

  public static Backend open(DeviceKey key) {
    return open(key.ordinal(), key.settings(), null);
  }

  /** {@code ordinal} is the card, or none for the CPU. */
  public static Backend open(
      Optional<Integer> ordinal, DeviceSettings settings, @Nullable KernelListener listener) {
    if (ordinal.isEmpty()) {
      return new CpuBackend(settings.threads());
    }
    long bytes = settings.gpuMemoryBytes();
    OptionalLong budget = bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty();
    return GpuBackend.open(
        new GpuOptions(ordinal.get(), budget, settings.kernelFolder(), listener));
  }
}
