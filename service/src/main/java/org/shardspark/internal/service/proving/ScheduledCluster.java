package org.shardspark.internal.service.proving;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.program.SetUpProgram;
import org.shardspark.internal.program.ShippedProgram;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.ProgramRequest;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;

/** A scheduler's executors. {@code settings} name the bridge, so that no request has to find it. */
public record ScheduledCluster(
    Scheduler scheduler,
    Settings settings,
    Optional<String> circuits,
    BooleanSupplier schedulerRuns)
    implements Cluster {
  private static final int FOLDER_DIGITS = 8;

  @Override
  public boolean isUp() {
    return schedulerRuns.getAsBoolean();
  }

  @Override
  public Map<String, Double> cardSeconds() {
    return scheduler.cardSeconds();
  }

  @Override
  public String keyDigestOf(Guest.File elf, HadoopFolder scratch) {
    Guest guest = new Guest(elf, List.of(), null, List.of(), 1);
    HadoopFolder work = scratch.folder(".setup-" + UUID.randomUUID());
    String bridge = scheduler.ship(guest.bridge(settings));
    work.make();
    try (Graph graph =
        new Graph(scheduler.begin(settings, Instant.now(), line -> {}), "a new program")) {
      guest.copyTo(work);
      ShippedProgram program = guest.shipped(bridge, work);
      return graph.await(graph.add(new SetUpProgram(program))).key();
    } finally {
      Waits.despiteInterrupt(() -> scratch.delete(work.name()));
    }
  }

  @Override
  public Proved prove(Guest guest, Goal goal, HadoopFolder parent, Watcher progress) {
    // A driver that cuts other shards than its predecessor cannot use that one's proofs.
    HadoopFolder out = parent.folder(guest.digest(settings).substring(0, FOLDER_DIGITS));
    out.make();
    return new Proved(out, new ProgramRequest(guest, out, goal, settings).run(scheduler, progress));
  }
}
