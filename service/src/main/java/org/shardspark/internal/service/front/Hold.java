package org.shardspark.internal.service.front;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.state.Standing;

/**
 * How long the answer to a status call waits for the request's end. The SDK pauses for 2 s after
 * each answer, so holding one back saves its client up to that long. But the SDK also gives up if a
 * connection breaks during a call, though the request outlives its driver. So only the call is held
 * for which 2 s matter: that of a young request which has the cards to itself.
 */
public record Hold(RequestQueue queue, BooleanSupplier hasCard) {
  static final Duration YOUTH = Duration.ofSeconds(10);

  /** {@code patience} is how long the client waits for the answer. */
  Duration of(Standing request, Duration patience) {
    Duration left = YOUTH.minusMillis(request.ageMillis());
    return left.isNegative() || queue.length() > 1 || !hasCard.getAsBoolean()
        ? Duration.ZERO
        : Collections.min(List.of(left, patience.dividedBy(2)));
  }
}
