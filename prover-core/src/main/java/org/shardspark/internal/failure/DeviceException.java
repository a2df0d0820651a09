package org.shardspark.internal.failure;

import org.jspecify.annotations.Nullable;

/** A failure of the device, not of the input. The work may be tried again. Exit code 3. */
public class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean deviceLost;

  public DeviceException(String message, boolean deviceLost, @Nullable Throwable cause) {
    super(message, cause);
    this.deviceLost = deviceLost;
  }

  /** Whether every later call from this process will fail too. */
  public boolean deviceLost() {
    return deviceLost;
  }

  /** The same failure, with the place where it happened in front of its message. */
  public DeviceException in(String place) {
    return new DeviceException(place + ": " + getMessage(), deviceLost, this);
  }
}
