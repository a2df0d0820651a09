package org.shardspark.internal.check;

import org.shardspark.internal.failure.InvalidException;

/** A trace that the check has found invalid. The message has the report's text, on many lines. */
public final class InvalidTraceException extends InvalidException {
  private static final long serialVersionUID = 1;

  private final CheckReport report;

  public InvalidTraceException(String message, CheckReport report) {
    super(message);
    this.report = report;
  }

  public CheckReport report() {
    return report;
  }
}
