package org.shardspark.internal.request;

import java.time.Instant;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.program.ShippedProgram;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;

/** Proves one run of a program into one folder. */
public final class ProgramRequest {
  private final Guest guest;
  private final Settings settings;
  private final ProofSystem system;
  private final OutputFolder out;
  private final String bridge;

  /** Checks the folder, so that a mistake costs no cluster. Writes nothing. */
  public ProgramRequest(Guest guest, HadoopFolder out, Settings settings) {
    this.guest = guest;
    this.settings = settings;
    this.system = guest.system();
    this.out = new OutputFolder(out, guest.digest(settings.shardCells()));
    this.out.requireOwn(Manifest.MAX_SHARDS);
    this.bridge = guest.bridge(settings);
  }

  public Manifest run(Scheduler scheduler, Watcher lines) {
    Instant start = Instant.now();
    String shipped = scheduler.ship(bridge);
    String name = guest.elf().toString();
    try (out) {
      try (Graph graph = new Graph(scheduler.begin(settings, start, lines), name)) {
        HadoopFolder work = out.makeWork();
        guest.copyTo(work);
        ShippedProgram program =
            new ShippedProgram(system.label(), shipped, guest.elf().digest(), name, work.uri());
        try (ProgramRun run =
            new ProgramRun(guest, program, work, out, settings, scheduler, graph, lines)) {
          return run.prove();
        }
      } catch (RuntimeException e) {
        // A run that finishes the folder takes the work of all others away.
        return out.finishedByAnother().orElseThrow(() -> e);
      }
    }
  }
}
