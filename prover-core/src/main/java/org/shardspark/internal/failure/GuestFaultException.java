package org.shardspark.internal.failure;

/**
 * A program cannot be proved on its input within its limits, however often it is tried. The message
 * is final, and ends with the guest's last lines.
 */
public final class GuestFaultException extends BadInputException {
  private static final long serialVersionUID = 1;

  public GuestFaultException(String message) {
    super(message);
  }
}
