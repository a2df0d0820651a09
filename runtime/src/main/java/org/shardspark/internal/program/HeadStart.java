package org.shardspark.internal.program;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.ProgramFiles;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.device.DeviceKey;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.warm.Warm;
import org.shardspark.internal.work.Watchdog;
import org.slf4j.LoggerFactory;

/**
 * Opens what a program's first tasks will want, in a process that is to be its own executor, while
 * the scheduler is still starting. It reports no failure: a task meets the same one, and does.
 */
public final class HeadStart implements Resource {
  /** Waking a driver cannot be interrupted, and may hang. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Guest guest;
  private final Settings settings;
  private final Path bridge;
  private final Warm warm;
  private final Supplier<DeviceChoice> choice;
  private final Thread thread =
      new DaemonThreads("shardspark-head-start").newThread(this::openInTime);

  private HeadStart(
      Guest guest, Settings settings, Path bridge, Warm warm, Supplier<DeviceChoice> choice) {
    this.guest = guest;
    this.settings = settings;
    this.bridge = bridge;
    this.warm = warm;
    this.choice = choice;
  }

  /** Tasks find its work if they run the same {@code bridge}, and not a copy. */
  public static HeadStart begin(
      Guest guest, Settings settings, Path bridge, Warm warm, Supplier<DeviceChoice> choice) {
    HeadStart start = new HeadStart(guest, settings, bridge, warm, choice);
    start.thread.start();
    return start;
  }

  /** Gives up what is not open yet. */
  @Override
  public void close() {
    thread.interrupt();
    Waits.despiteInterrupt(() -> Waits.until(() -> !thread.isAlive(), GRACE));
  }

  /** A task's next attempt starts afresh only if nobody else still waits for what hung. */
  private void openInTime() {
    Watchdog watchdog = new Watchdog(settings.stepTimeout());
    try {
      ProgramFiles unused = watchdog.run(() -> false, () -> watchdog.step("setup", this::open));
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(HeadStart.class).info("A head start has ended early", e);
    }
  }

  private ProgramFiles open() {
    BridgeKey key = BridgeKey.of(bridge, guest.system().label(), guest.programDigest(), settings);
    try (Lease<ProgramFiles> files = warm.programFiles(key, () -> derive(key))) {
      DeviceChoice chosen = choice.get();
      if (chosen.gpu().isPresent() && settings.split() == 1) {
        openOnCard(DeviceKey.of(chosen, settings), files);
      }
      return files.get();
    }
  }

  private ProgramFiles derive(BridgeKey key) {
    try (Lease<Bridge> lease = warm.bridge(key, () -> guest.load(key))) {
      return lease.get().setUp();
    }
  }

  private void openOnCard(DeviceKey card, Lease<ProgramFiles> files) {
    try (Lease<Device> device = warm.devices().lease(card, settings.keepWarm());
        Lease<Setup> setup = warm.setup(files.get().digests(), files.get().reader());
        Lease<?> replayer = warm.replayer(setup.get());
        Lease<ShardProver> prover =
            device.get().provers().lease(files.get().digests(), setup::get)) {
      Stream.of(replayer, prover).forEach(Lease::get);
    }
  }
}
