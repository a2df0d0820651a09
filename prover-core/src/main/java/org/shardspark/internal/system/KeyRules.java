package org.shardspark.internal.system;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.format.MalformedException;

/** What a verifier can tell of a {@link KeyedMachine} without trusting whoever wrote its files. */
public interface KeyRules {
  /**
   * What the zkVM's users put in their contracts: {@code 0x} and 64 hexadecimal digits. It is
   * present if the machine {@link #isKnown}, or calls itself the zkVM with extensions. In that case
   * it means something only to a verifier who trusts the machine.
   */
  Optional<String> programKey();

  /** Whether the machine is, byte for byte, one of the zkVM's that this release lists. */
  boolean isKnown();

  /**
   * For a machine that has a program key. Throws {@link MalformedException}, with a clause about
   * the key, if a part of it that the program key leaves open is not the zkVM's.
   *
   * @param proof of any shard. The result counts only once that proof is verified
   */
  void checkBeyondProgramKey(Proof proof);

  /** Whether the key hashes the machine's digest, as that of an own AIR does. */
  boolean bindsMachine();

  /** The chips whose fixed columns are the user's. */
  List<Chip> fixedChips();

  /**
   * For a machine that runs no programs. Throws {@link MalformedException}, with a clause about the
   * key, unless it follows from the machine and these columns.
   *
   * @param columns by name, the canonical fixed columns of each of {@link #fixedChips}
   */
  void checkFollowsFrom(Map<String, List<int[]>> columns, Backend backend);
}
