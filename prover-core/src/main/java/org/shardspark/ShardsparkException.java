package org.shardspark;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.check.InvalidTraceException;
import org.shardspark.internal.failure.GuestFaultException;

/** A failure, whose message gives the file or shard, the cause and the remedy. */
public final class ShardsparkException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whose fault it is. */
  public enum Kind {
    /** A proof or a trace is invalid. */
    INVALID,
    /** A setting is wrong, or input cannot be read. */
    BAD_INPUT,
    /** The cluster, the storage or a GPU failed, or the job was cancelled. A retry may succeed. */
    SYSTEM
  }

  private final Kind kind;

  public ShardsparkException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /**
   * Whether a program cannot run to its end on its input. The kind is then {@link Kind#BAD_INPUT},
   * and the message ends with the last lines that the guest printed.
   */
  public boolean isGuestFault() {
    return getCause() instanceof GuestFaultException;
  }

  /** What the check has found in the shard that could not be proved, if its trace is invalid. */
  public Optional<Report> report() {
    return getCause() instanceof InvalidTraceException invalid
        ? Optional.of(new Report(invalid.report()))
        : Optional.empty();
  }
}
