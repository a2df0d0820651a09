package org.shardspark.internal.grumpkinjob;

import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.cpu.CpuEngine;
import org.shardspark.internal.grumpkin.gpu.GpuEngine;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.DeviceSettings;

/**
 * A device's one engine for Grumpkin, and its bases. One call fills a card, so tasks take turns.
 */
public final class CurveDevice implements Device.Lodger {
  final Engine engine;
  final BaseCache bases;

  private final Semaphore turn = new Semaphore(1, true);

  CurveDevice(Engine engine, int basePercent, BooleanSupplier proving) {
    this.engine = engine;
    this.bases = new BaseCache(engine, basePercent, proving);
  }

  static CurveDevice of(Device device, DeviceSettings settings) {
    return device.lodger(
        CurveDevice.class,
        () ->
            new CurveDevice(
                openEngine(device.backend(), settings),
                settings.baseCachePercent(),
                device::holdsShards));
  }

  /** Grumpkin's operations on the device of a back end. */
  public static Engine openEngine(Backend backend, DeviceSettings settings) {
    return backend instanceof GpuBackend gpu
        ? new GpuEngine(gpu.share())
        : new CpuEngine(settings.threads());
  }

  /** If other processes have filled the card, the bases give way and the work runs again. */
  <T> T inTurn(Supplier<T> work) {
    Waits.permit(turn);
    try {
      return work.get();
    } catch (DeviceException e) {
      if (e.isOutOfMemory() && bases.giveUp()) {
        return work.get();
      }
      throw e;
    } finally {
      turn.release();
    }
  }

  @Override
  public void giveWay() {
    Waits.permit(turn);
    try {
      bases.clear();
    } finally {
      turn.release();
    }
  }

  @Override
  public void close() {
    try (engine) {
      bases.clear();
    }
  }
}
