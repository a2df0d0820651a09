package org.shardspark.internal.system;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.ownair.OwnMachine;

/**
 * How the machine and the key of one proof system are read. Bad contents are a {@link
 * MalformedException}.
 */
public interface ProofSystem {
  /** No system's key is longer. */
  int MAX_KEY_BYTES = 1 << 22;

  /** A machine that has been read and checked. */
  interface Unkeyed {
    /** Checks that the key fits the machine. */
    KeyedMachine withKey(byte[] key) throws IOException;
  }

  /** As a machine file has it. */
  String label();

  /** The name of its virtual machine, in the release that the bridge is built on. */
  String zkVmName();

  Field field();

  /** The class of its guests' ELF files: 32 or 64. */
  int elfBits();

  BridgeProgram bridge();

  /** For the zkVM's program with this machine and key, if its proofs can be compressed. */
  default Optional<Recursion> recursion(String machineDigest, byte[] key) {
    return Optional.empty();
  }

  Unkeyed readMachine(InputStream input, String listedDigest) throws IOException;

  /** The exception names the first constraint or lookup that the system cannot prove. */
  Lowering lower(OwnMachine machine);

  /**
   * Throws {@link InvalidException} unless a guest may rely on this proof of another run, which is
   * in the form that the bridge hands back.
   */
  default void verifyDeferred(byte[] proof) {
    throw new InvalidException("The guests of " + zkVmName() + " verify no proofs.");
  }

  /** Whether the bytes are meant as a key of this system. They may yet be damaged. */
  boolean recognisesKey(byte[] bytes);

  /** Two results are equal if they fix the same program. */
  Object decodeKey(byte[] bytes) throws IOException;
}
