package org.shardspark.internal.sweep;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Words;

/**
 * What became of one batch or input in one sweep.
 *
 * @param reason why it was skipped, or how many shards were proved
 */
public record Verdict(
    String name, State state, String reason, @Nullable Failure failure, Duration time) {
  public enum State {
    PROVED("proved"),
    PROVED_EARLIER("provedEarlier"),
    SKIPPED("skipped"),
    /** The guest has failed, in this sweep or an earlier one, and would do so again. */
    FAULTED("faulted"),
    /** The next sweep tries it again. */
    FAILED("failed");

    private final String label;

    State(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  static Verdict proved(String name, Manifest manifest) {
    String size = Words.count(manifest.shards().size(), "shard");
    return new Verdict(name, State.PROVED, size, null, Duration.ZERO);
  }

  static Verdict provedEarlier(String name) {
    return new Verdict(name, State.PROVED_EARLIER, "", null, Duration.ZERO);
  }

  static Verdict skipped(String name, String reason) {
    return new Verdict(name, State.SKIPPED, reason, null, Duration.ZERO);
  }

  static Verdict failed(String name, RuntimeException cause) {
    State state = cause instanceof GuestFaultException ? State.FAULTED : State.FAILED;
    return new Verdict(name, state, "", Failure.of(cause), Duration.ZERO);
  }

  Verdict after(Duration taken) {
    return new Verdict(name, state, reason, failure, taken);
  }

  /** One line. */
  public String sentence() {
    String cause = failure == null ? "" : failure.message().lines().findFirst().orElse("");
    return Printable.of(
        name
            + switch (state) {
              case PROVED -> ": proved, " + reason + ".";
              case PROVED_EARLIER -> ": proved earlier.";
              case SKIPPED -> ": skipped, as " + reason;
              case FAULTED -> ": faulted. " + cause;
              case FAILED -> ": failed. " + cause;
            });
  }
}
