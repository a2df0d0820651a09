package org.shardspark.internal.sp1.machine;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardspark.internal.air.Chip;

/**
 * Chips, sorted by name, and everything else that prover and verifier must agree on.
 *
 * @param required the chips that have rows in every shard
 */
public record Machine(
    String name,
    Chain chain,
    Parameters parameters,
    PublicValueRules publicValues,
    List<Chip> chips,
    List<Set<String>> clusters,
    Set<String> required) {
  /** Any chip may be empty. */
  public Machine(
      String name,
      Chain chain,
      Parameters parameters,
      PublicValueRules publicValues,
      List<Chip> chips,
      List<Set<String>> clusters) {
    this(name, chain, parameters, publicValues, chips, clusters, Set.of());
  }

  /** The rules that hold across the shards of one run. */
  public enum Chain {
    NONE,
    SP1_RISCV
  }

  public Optional<Chip> chip(String chipName) {
    return chips.stream().filter(chip -> chip.name().equals(chipName)).findFirst();
  }
}
