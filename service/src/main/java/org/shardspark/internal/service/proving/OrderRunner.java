package org.shardspark.internal.service.proving;

import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.intake.Programs;
import org.shardspark.internal.service.intake.Uploads;
import org.shardspark.internal.service.queue.Outcome;
import org.shardspark.internal.service.queue.Runner;
import org.shardspark.internal.service.sdk.SdkProof;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.State;
import org.shardspark.internal.service.state.StateFolder;

/** Proves an order as {@code prove --elf} would, into a folder of its own. */
public record OrderRunner(
    Cluster cluster, StateFolder state, Programs programs, Uploads uploads, long maxCycles)
    implements Runner {
  @Override
  public Outcome run(Order order, Watcher progress) {
    if (programs.checked(order.keyHash()).isEmpty()) {
      progress.accept("Checking that the program's key is that of its ELF.");
    }
    try {
      return proveWithinLimit(order, programs.elfOf(order), progress);
    } catch (GuestFaultException e) {
      return Outcome.unproved(State.FAULTED, Failure.of(e).message());
    } catch (Refusal e) {
      return Outcome.unproved(State.FAILED, String.valueOf(e.getMessage()));
    } catch (BadInputException | InvalidException e) {
      return Outcome.unproved(State.FAILED, Failure.of(e).message());
    }
  }

  /**
   * The bridge holds unconstrained blocks to the same limit as the proved cycles. The SDK counts
   * only the latter, and asks for exactly as many as it has counted.
   */
  private Outcome proveWithinLimit(Order order, Guest.File elf, Watcher progress) {
    try {
      return prove(order, elf, Math.min(order.cycleLimit(), maxCycles), progress);
    } catch (GuestFaultException e) {
      if (order.cycleLimit() < maxCycles && Faults.isOfUnconstrainedCycles(e)) {
        return prove(order, elf, maxCycles, progress);
      }
      if (order.cycleLimit() < maxCycles && Faults.isOfProvedCycles(e)) {
        return Faults.pastLimit(order.cycleLimit());
      }
      throw e;
    }
  }

  private Outcome prove(Order order, Guest.File elf, long cycles, Watcher progress) {
    Guest guest =
        new Guest(
            elf, List.of(uploads.fileOf(order.input(), "the input")), "sp1", List.of(), cycles);
    Cluster.Proved proved =
        cluster.prove(
            guest, cluster.goal(order.mode()), state.runs().folder(order.name()), progress);
    long used = proved.manifest().run().cycles().orElseThrow();
    if (used > order.cycleLimit()) {
      return Faults.pastLimit(order.cycleLimit());
    }
    state
        .archive()
        .addProof(order.name(), SdkProof.open(proved.folder(), proved.manifest(), order.mode()));
    return Outcome.proved(used);
  }
}
