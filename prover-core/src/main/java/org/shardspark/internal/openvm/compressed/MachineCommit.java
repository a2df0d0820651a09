package org.shardspark.internal.openvm.compressed;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.hash.Poseidon2;

/**
 * The keys of the segments, of the leaves and of their parents, which all follow from a machine.
 */
public record MachineCommit(KeyCommit app, KeyCommit leaf, KeyCommit internalForLeaf) {
  /** RV32IM with input and output, at the stacking heights 19 to 24. */
  private static final List<String> OF_RV32IM =
      List.of(
          "0x005f91c9e7c8f0d15056b3560c93cb7dc0192d676855736b47f20231b26d7d12",
          "0x001732b8d4893d26305a2e22683f4fcce6307990e3d8902898bcb20127c299bc",
          "0x00192794120cd56a4e358fae6bd90a11c21bf28df0152984aba1b2ff88b196c0",
          "0x004c631414a39435088647d2643fc4aa62cfeaa005fb69c50b9ad55688332438",
          "0x002a6caaecee91ca705959f761686aa1c8c25882ddf82bafa9b5b54e02055c29",
          "0x00848d2505b3c5c95cd85396bedef07cf478b2c5b71a2b4778b3765e44406551");

  /** What {@code cargo openvm commit} calls the vm commit. */
  public String spelling() {
    int[] words =
        Stream.of(app, leaf, internalForLeaf)
            .flatMap(key -> Stream.of(key.constraints(), key.preHash()))
            .flatMapToInt(digest -> IntStream.of(digest.toArray()))
            .toArray();
    return Commits.spell(Poseidon2.of(BABY_BEAR).hash(words));
  }

  /** Whether it is the machine of a program that has no {@code openvm.toml}. */
  public boolean isRv32im() {
    return OF_RV32IM.contains(spelling());
  }
}
