package org.shardspark.internal.failure;

/** A well-formed trace that breaks its machine's rules, or a rejected proof. Exit code 1. */
public class InvalidException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InvalidException(String message) {
    super(message);
  }

  public InvalidException(String message, Throwable cause) {
    super(message, cause);
  }
}
