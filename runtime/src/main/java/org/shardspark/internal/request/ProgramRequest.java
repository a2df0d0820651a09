package org.shardspark.internal.request;

import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.program.HeadStart;
import org.shardspark.internal.program.ShippedProgram;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.warm.Warm;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;

/** Proves one run of a program into one folder. */
public final class ProgramRequest {
  private final Guest guest;
  private final Goal goal;
  private final Settings settings;
  private final OutputFolder out;
  private final String bridge;
  private boolean runsBridgeInPlace;

  /** Checks the folder, so that a mistake costs no cluster. Writes nothing. */
  public ProgramRequest(Guest guest, HadoopFolder out, Goal goal, Settings settings) {
    check(guest, goal, settings);
    this.guest = guest;
    this.goal = goal;
    this.settings = settings;
    this.out = new OutputFolder(out, guest.digest(settings));
    this.out.requireOwn(Manifest.MAX_SHARDS);
    goal.requireRoomIn(out);
    this.bridge = guest.bridge(settings);
  }

  /** Throws {@link BadInputException} for an input, a mode or a setting that the zkVM lacks. */
  public static void check(Guest guest, Goal goal, Settings settings) {
    guest.check();
    goal.mode().requireOf(guest);
    settings.requireFit(guest.system());
  }

  /**
   * Only for a run whose one executor is this process. The bridge then runs where it lies, and
   * shares a setup with earlier executions. Returns whether it can.
   */
  public boolean runBridgeInPlace() {
    File file = new File(bridge);
    runsBridgeInPlace = file.isAbsolute() && file.isFile() && file.canExecute();
    return runsBridgeInPlace;
  }

  /** Only for such a run too. Close the result before {@code warm} is emptied. */
  public Resource startEarly(Warm warm, Supplier<DeviceChoice> choice) {
    // Beside proofs on the CPU, the start takes no time worth saving.
    if (settings.device() == Settings.Device.CPU || !runBridgeInPlace()) {
      return () -> {};
    }
    return HeadStart.begin(guest, settings, Path.of(bridge), warm, choice);
  }

  public Manifest run(Scheduler scheduler, Watcher lines) {
    return out.fill(() -> prove(scheduler, lines), goal::isIn);
  }

  private Manifest prove(Scheduler scheduler, Watcher lines) {
    Instant start = Instant.now();
    String shipped = runsBridgeInPlace ? bridge : scheduler.ship(bridge);
    String name = guest.elf().toString();
    try (Graph graph = new Graph(scheduler.begin(settings, start, lines), name)) {
      HadoopFolder work = out.makeWork();
      guest.copyTo(work);
      ShippedProgram program = guest.shipped(shipped, work);
      try (ProgramRun run =
          new ProgramRun(guest, program, work, out, goal, settings, scheduler, graph, lines)) {
        return run.prove();
      }
    }
  }
}
