package org.shardspark.internal.service;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.service.access.Signers;
import org.shardspark.internal.service.front.Address;
import org.shardspark.internal.service.queue.RequestQueue;

/**
 * An operator's choices.
 *
 * @param maxInputBytes of an unpacked {@code SP1Stdin}
 * @param keep how long an ended request and its proof stay, or null for good
 */
public record Policy(
    Address address,
    Signers signers,
    RequestQueue.Rules queue,
    long maxInputBytes,
    long maxCycles,
    @Nullable Duration keep) {
  public Policy {
    if (!address.isPrivate() && signers.addresses().isEmpty()) {
      throw new BadInputException(
          "A service that other machines can reach needs a list of who may use it. Name a file of their addresses with --signers.");
    }
  }
}
