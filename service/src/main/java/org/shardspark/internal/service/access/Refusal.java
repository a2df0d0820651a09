package org.shardspark.internal.service.access;

import io.grpc.Status;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.report.Failure;

/** A call that the service does not carry out. Its client is shown the message. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Each has its code in gRPC and in HTTP. SP1's SDK tries again only after the last two. */
  public enum Kind {
    INVALID(Status.Code.INVALID_ARGUMENT, 400),
    DENIED(Status.Code.PERMISSION_DENIED, 403),
    UNKNOWN(Status.Code.NOT_FOUND, 404),
    USED(Status.Code.ALREADY_EXISTS, 409),
    TOO_LARGE(Status.Code.RESOURCE_EXHAUSTED, 413),
    FULL(Status.Code.RESOURCE_EXHAUSTED, 429),
    UNSUPPORTED(Status.Code.UNIMPLEMENTED, 405),
    STALE(Status.Code.ABORTED, 409),
    UNAVAILABLE(Status.Code.UNAVAILABLE, 503);

    private final Status.Code grpc;
    private final int http;

    Kind(Status.Code grpc, int http) {
      this.grpc = grpc;
      this.http = http;
    }

    public Refusal because(String sentence) {
      return new Refusal(this, sentence);
    }
  }

  private final Kind kind;

  private Refusal(Kind kind, String sentence) {
    super(sentence, null, false, /* writableStackTrace= */ false);
    this.kind = kind;
  }

  /** Any other failure is the service's own, and only its log has the cause. */
  public static Refusal of(Throwable thrown, Consumer<String> log) {
    Throwable cause =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    if (cause instanceof Refusal refusal) {
      return refusal;
    }
    if (cause instanceof MalformedException) {
      return Kind.INVALID.because("The call is damaged: %s.".formatted(cause.getMessage()));
    }
    log.accept("A call has failed. " + Failure.of(cause).message());
    return Kind.UNAVAILABLE.because("The service has failed, and its log says why. Try again.");
  }

  public Kind kind() {
    return kind;
  }

  public Status grpcStatus() {
    return kind.grpc.toStatus().withDescription(getMessage());
  }

  public int httpStatus() {
    return kind.http;
  }
}
