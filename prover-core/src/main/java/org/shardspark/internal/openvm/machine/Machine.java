package org.shardspark.internal.openvm.machine;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.air.Links;

/** Chips, in the key's order, and everything else that prover and verifier must agree on. */
public record Machine(
    String name,
    Chain chain,
    Parameters parameters,
    List<Component> components,
    List<HeightLimit> heightLimits,
    Optional<Links> links) {
  /** With no links. */
  public Machine(
      String name,
      Chain chain,
      Parameters parameters,
      List<Component> components,
      List<HeightLimit> heightLimits) {
    this(name, chain, parameters, components, heightLimits, Optional.empty());
  }

  /** The rules that hold across the segments of one run. */
  public enum Chain {
    NONE,
    OPENVM_SEGMENTS
  }

  /** Σ coefficient·rows over a segment's chips stays below the threshold, so that no bus wraps. */
  public record HeightLimit(List<Integer> coefficients, int threshold) {}

  public Optional<Component> component(String chipName) {
    return components.stream().filter(each -> each.chip().name().equals(chipName)).findFirst();
  }
}
