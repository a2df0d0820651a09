package org.shardspark.internal.sp1.machine;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;

/**
 * Chips, sorted by name, and everything else that prover and verifier must agree on.
 *
 * @param required the chips that have rows in every shard
 * @param hashing no file holds it: a machine that is read has KoalaBear's Poseidon2
 */
public record Machine(
    String name,
    Chain chain,
    Parameters parameters,
    PublicValueRules publicValues,
    List<Chip> chips,
    List<Set<String>> clusters,
    Set<String> required,
    Optional<Links> links,
    Hashing hashing) {
  public Machine(
      String name,
      Chain chain,
      Parameters parameters,
      PublicValueRules publicValues,
      List<Chip> chips,
      List<Set<String>> clusters,
      Set<String> required) {
    this(
        name,
        chain,
        parameters,
        publicValues,
        chips,
        clusters,
        required,
        Optional.empty(),
        Poseidon2.of(KOALA_BEAR));
  }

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

  public Machine withHashing(Hashing other) {
    return new Machine(
        name, chain, parameters, publicValues, chips, clusters, required, links, other);
  }

  public Machine withLinks(Optional<Links> other) {
    return new Machine(
        name, chain, parameters, publicValues, chips, clusters, required, other, hashing);
  }

  public Optional<Chip> chip(String chipName) {
    return chips.stream().filter(chip -> chip.name().equals(chipName)).findFirst();
  }
}
