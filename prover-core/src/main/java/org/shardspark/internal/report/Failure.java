package org.shardspark.internal.report;

import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.InvalidTraceException;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.Printable;

/**
 * What a user is told of an exception.
 *
 * @param report what the check found, if the failure is an invalid trace
 */
public record Failure(Kind kind, String message, @Nullable CheckReport report) {
  /** Whose fault it is. */
  public enum Kind {
    INVALID(1),
    BAD_INPUT(2),
    SYSTEM(3);

    private final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }

    public int exitCode() {
      return exitCode;
    }
  }

  public Failure(Kind kind, String message) {
    this(kind, message, null);
  }

  public static Failure of(Throwable thrown) {
    if (thrown instanceof InvalidTraceException invalid) {
      return new Failure(Kind.INVALID, String.valueOf(invalid.getMessage()), invalid.report());
    }
    if (thrown instanceof InvalidException) {
      return new Failure(Kind.INVALID, sentence(thrown));
    }
    if (thrown instanceof Relayed || thrown instanceof GuestFaultException) {
      return new Failure(Kind.BAD_INPUT, String.valueOf(thrown.getMessage()));
    }
    if (thrown instanceof BadInputException) {
      return new Failure(Kind.BAD_INPUT, sentence(thrown));
    }
    if (thrown instanceof OutOfMemoryError) {
      return new Failure(
          Kind.SYSTEM,
          "The JVM ran out of memory (%s) with a heap of %d MiB. Give it more; 'inspect' predicts how much."
              .formatted(thrown.getMessage(), Runtime.getRuntime().maxMemory() >> 20));
    }
    boolean foreseen =
        thrown instanceof SystemException
            || thrown instanceof HostException
            || thrown instanceof DeviceException
            || thrown instanceof UncheckedIOException
            || thrown instanceof CancellationException;
    return new Failure(
        Kind.SYSTEM,
        foreseen
            ? sentence(thrown)
            : "%s: %s The stack trace says where, and the command line prints it with --verbose."
                .formatted(thrown.getClass().getName(), sentence(thrown)));
  }

  /**
   * The first line of the message, with a full stop. Spark puts stack traces after it, and it may
   * quote a prover's text.
   */
  public static String sentence(Throwable thrown) {
    String message = Objects.requireNonNullElse(thrown.getMessage(), "");
    String line = Printable.of(message.lines().findFirst().orElse("no message").strip());
    return line.endsWith(".") ? line : line + ".";
  }

  public Failure in(String subject) {
    return new Failure(kind, subject + ": " + message, report);
  }

  public RuntimeException toException() {
    return switch (kind) {
      case INVALID ->
          report == null
              ? new InvalidException(message)
              : new InvalidTraceException(message, report);
      case BAD_INPUT -> new Relayed(message);
      case SYSTEM -> new SystemException(message, null);
    };
  }

  /** Its message is final, and may have several lines, as that of a guest's fault does. */
  private static final class Relayed extends BadInputException {
    private static final long serialVersionUID = 1;

    Relayed(String message) {
      super(message);
    }
  }
}
