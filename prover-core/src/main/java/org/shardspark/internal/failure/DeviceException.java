package org.shardspark.internal.failure;

import org.jspecify.annotations.Nullable;

/** A failure of the device, not of the input. The work may be tried again. Exit code 3. */
public class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private enum Kind {
    PASSING,
    OVER_BUDGET,
    OUT_OF_MEMORY,
    LOST
  }

  private final Kind kind;

  public DeviceException(String message, boolean deviceLost, @Nullable Throwable cause) {
    this(message, deviceLost ? Kind.LOST : Kind.PASSING, cause);
  }

  private DeviceException(String message, Kind kind, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static DeviceException outOfMemory(String message) {
    return new DeviceException(message, Kind.OUT_OF_MEMORY, null);
  }

  public static DeviceException overBudget(String message) {
    return new DeviceException(message, Kind.OVER_BUDGET, null);
  }

  /** Whether the work needs more than the budget leaves beside what is resident. */
  public boolean isOverBudget() {
    return kind == Kind.OVER_BUDGET;
  }

  /** Whether every later call from this process will fail too. */
  public boolean deviceLost() {
    return kind == Kind.LOST;
  }

  /** Whether the work may fit once others have given memory back. */
  public boolean isOutOfMemory() {
    return kind == Kind.OUT_OF_MEMORY;
  }

  /** The same failure, with the place where it happened in front of its message. */
  public DeviceException in(String place) {
    return new DeviceException(place + ": " + getMessage(), kind, this);
  }
}
