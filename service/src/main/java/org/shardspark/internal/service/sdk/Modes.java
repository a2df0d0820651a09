package org.shardspark.internal.service.sdk;

import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.message.ProofMode;

/** The SDK's numbers for the modes. It has none for the wrap. */
public final class Modes {
  private static final Map<Goal.Mode, ProofMode> ON_THE_WIRE =
      Map.of(
          Goal.Mode.CORE, ProofMode.CORE,
          Goal.Mode.COMPRESSED, ProofMode.COMPRESSED,
          Goal.Mode.GROTH16, ProofMode.GROTH16,
          Goal.Mode.PLONK, ProofMode.PLONK);

  private Modes() {}

  public static ProofMode of(Goal.Mode mode) {
    return ON_THE_WIRE.getOrDefault(mode, ProofMode.NO_MODE);
  }

  public static Optional<Goal.Mode> of(ProofMode mode) {
    return ON_THE_WIRE.keySet().stream().filter(own -> of(own) == mode).findAny();
  }
}
