package org.shardspark.internal.gnark;

import java.io.Serializable;
import java.util.Optional;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.CircuitKey;
import org.shardspark.internal.bridge.Gnark;

/**
 * One system's circuit files.
 *
 * @param folder an absolute path on the machines that run executors
 */
public record Circuits(Snark system, String folder) implements Serializable {
  /** What the user must be told of proofs under this key. */
  public Optional<String> warning(CircuitKey key) {
    return key.published()
        ? Optional.empty()
        : Optional.of(
            "%s holds a development setup: its %s key, %s, is not SP1's published one. SP1's contracts and verifiers reject its proofs."
                .formatted(folder, system.title(), key.digest()));
  }

  Gnark through(Bridge bridge) {
    return new Gnark(bridge, system.label(), folder);
  }

  /** The proof had best be made where the check has passed. */
  Optional<String> affinity() {
    return Optional.of(system.label() + " circuits in " + folder);
  }
}
