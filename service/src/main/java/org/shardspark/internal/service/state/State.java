package org.shardspark.internal.service.state;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a request stands. All but the first two are final. */
public enum State {
  WAITING,
  RUNNING,
  PROVED,
  /** Its guest has failed, or has run past its limit. */
  FAULTED,
  /** The service could not prove it. */
  FAILED,
  EXPIRED,
  CANCELLED;

  public boolean hasEnded() {
    return compareTo(RUNNING) > 0;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
