package org.shardspark.internal.sp1;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.ownair.OwnRules;
import org.shardspark.internal.sp1.compressed.KeyDigests;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.TraceRules;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.system.KeyRules;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.trace.PackedTrace;

/** How SP1's keys follow from a program, or from an own AIR and its preprocessed columns. */
record Sp1KeyRules(Machine machine, String machineDigest, VerifyingKey key) implements KeyRules {
  static final String ZKVM_NAME = "SP1 6.10.0 RISC-V";
  static final String ZKVM_DIGEST =
      "b4f7a4432e3b96d0793090e15911243ead06315af667d205eeae78c2bcf17946";

  /** With no chain, the initial sum only enters the transcript. There it binds the machine. */
  static VerifyingKey ownKey(String machineDigest, Digest commitment) {
    int[] sum = new int[KeyCodec.POINT_ELEMENTS];
    Poseidon2.of(KOALA_BEAR).hash(machineDigest.chars().toArray()).write(sum, 0);
    return new VerifyingKey(
        Collections.nCopies(KeyCodec.PC_LIMBS, 0),
        IntStream.of(sum).boxed().toList(),
        commitment,
        0);
  }

  @Override
  public Optional<String> programKey() {
    return isKnown() ? Optional.of(KeyDigests.programKey(key)) : Optional.empty();
  }

  @Override
  public boolean isKnown() {
    return machineDigest.equals(ZKVM_DIGEST);
  }

  /** The program key hashes the whole key, and the key's commitment hashes the tables' heights. */
  @Override
  public void checkBeyondProgramKey(Proof proof) {}

  @Override
  public boolean bindsMachine() {
    return key.equals(ownKey(machineDigest, key.preprocessedCommitment()));
  }

  @Override
  public List<Chip> fixedChips() {
    return preprocessedChips().filter(chip -> !isAnchor(chip)).toList();
  }

  @Override
  public void checkFollowsFrom(Map<String, List<int[]>> columns, Backend backend) {
    require(bindsMachine(), "it was not made for this machine");
    List<int[]> oneZero = List.of(new int[1]);
    PackedTrace fixed =
        TracePacker.pack(
            List.of(),
            preprocessedChips()
                .map(Chip::name)
                .map(chip -> new TracePacker.Table(chip, columns.getOrDefault(chip, oneZero)))
                .toList());
    TraceRules.checkPreprocessed(machine, new TraceHeader(List.of(), fixed.tables(), List.of()));
    try (Prover prover =
        Prover.setUp(backend, machine, root -> ownKey(machineDigest, root), fixed)) {
      require(prover.key().equals(key), "it commits to other preprocessed columns");
    }
  }

  private Stream<Chip> preprocessedChips() {
    return machine.chips().stream().filter(chip -> chip.preprocessedWidth() > 0);
  }

  private static boolean isAnchor(Chip chip) {
    return chip.name().equals(OwnRules.ANCHOR);
  }
}
