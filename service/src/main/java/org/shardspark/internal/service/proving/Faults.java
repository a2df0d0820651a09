package org.shardspark.internal.service.proving;

import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.service.queue.Outcome;
import org.shardspark.internal.service.state.State;

/** Tells a guest's faults apart, by the bridge's sentences. */
public final class Faults {
  /** As the SDK's {@code ExecuteFailureCause} numbers them. */
  private static final int UNSPECIFIED = 0;

  private static final int NON_ZERO_EXIT = 1;
  private static final int PAST_CYCLE_LIMIT = 5;

  private static final String UNHALTED = "it has not halted after";

  private Faults() {}

  public static int causeOf(String reason) {
    if (says(reason, UNHALTED)) {
      return PAST_CYCLE_LIMIT;
    }
    return says(reason, "exited with code") ? NON_ZERO_EXIT : UNSPECIFIED;
  }

  static boolean isOfUnconstrainedCycles(GuestFaultException fault) {
    return says(Failure.of(fault).message(), "cycles in unconstrained blocks");
  }

  static boolean isOfProvedCycles(GuestFaultException fault) {
    return says(Failure.of(fault).message(), UNHALTED);
  }

  static Outcome pastLimit(long limit) {
    return Outcome.unproved(
        State.FAULTED,
        "The program failed: %s %d cycles, which is the request's limit."
            .formatted(UNHALTED, limit));
  }

  /** The lines after the first are the guest's own. */
  private static boolean says(String reason, String words) {
    return reason.lines().limit(1).anyMatch(line -> line.contains(words));
  }
}
