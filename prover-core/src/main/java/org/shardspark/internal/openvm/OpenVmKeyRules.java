package org.shardspark.internal.openvm;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.prover.PreprocessedRoots;
import org.shardspark.internal.system.KeyRules;
import org.shardspark.internal.system.Proof;

/** How OpenVM's keys follow from a program, or from an own AIR and its fixed columns. */
record OpenVmKeyRules(Machine machine, String machineDigest, VerifyingKey key) implements KeyRules {
  /** The sponge has no padding, but the machine fixes how many commitments follow its digest. */
  static Digest ownPreHash(String machineDigest, Collection<VerifyingKey.Fixed> fixed) {
    IntStream.Builder words = IntStream.builder();
    machineDigest.chars().forEach(words);
    for (VerifyingKey.Fixed each : fixed) {
      words.accept(each.logHeight());
      each.roots().get(0).words().forEach(words::accept);
    }
    return Poseidon2.of(BABY_BEAR).hash(words.build().toArray());
  }

  @Override
  public Optional<String> programKey() {
    return Rv32im.of(machine, machineDigest, key).map(Rv32im::programKey);
  }

  @Override
  public boolean isKnown() {
    return KnownMachines.has(machineDigest, key.preHash());
  }

  @Override
  public void checkBeyondProgramKey(Proof proof) {
    Rv32im.of(machine, machineDigest, key).orElseThrow().checkHeight(((OpenVmProof) proof).proof());
  }

  @Override
  public boolean bindsMachine() {
    return key.preHash().equals(ownPreHash(machineDigest, key.fixed().values()));
  }

  @Override
  public List<Chip> fixedChips() {
    return machine.components().stream()
        .map(Component::chip)
        .filter(chip -> chip.preprocessedWidth() > 0)
        .toList();
  }

  /**
   * The pre-hash is left out. That of an export from Plonky3 hashes OpenVM's own key, which we
   * cannot rebuild, and once the machine and the commitments are fixed it only seeds the
   * transcript.
   */
  @Override
  public void checkFollowsFrom(Map<String, List<int[]>> columns, Backend backend) {
    key.fixed()
        .forEach(
            (chip, fixed) -> {
              List<int[]> table = Objects.requireNonNull(columns.get(chip));
              require(
                  table.get(0).length == 1 << fixed.logHeight(),
                  "its chip \"%s\" has %d rows, not %d"
                      .formatted(chip, 1 << fixed.logHeight(), table.get(0).length));
              var packed = TracePacker.pack(List.of(), List.of(new TracePacker.Table(chip, table)));
              require(
                  fixed.equals(PreprocessedRoots.commit(backend, machine, packed).get(chip)),
                  "it commits to other preprocessed columns of chip \"%s\"".formatted(chip));
            });
  }
}
