package org.shardspark.internal.failure;

/** Input that cannot be read or is past a limit. Trying again does not help. Exit code 2. */
public class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
