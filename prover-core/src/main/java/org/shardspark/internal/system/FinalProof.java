package org.shardspark.internal.system;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;

/** A proof of a whole run, as one file has it. Nothing in it counts until it is verified. */
public interface FinalProof {
  /** The {@code --mode} that makes it. */
  String mode();

  ProofSystem system();

  /** What to call the machine that the run was on. For a proof that is verified. */
  default String machineName() {
    return system().zkVmName();
  }

  Security security();

  /** Some files hold only the output's digest. */
  Optional<byte[]> output();

  /**
   * That of the other proofs on which the run relies, if this one shows it. They hold if it does.
   */
  Optional<List<Integer>> deferredDigest();

  /** Throws {@link InvalidException} unless that program ran to exit code 0, with that output. */
  RunClaim verify(String programKey);
}
