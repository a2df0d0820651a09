package org.shardspark.internal.system;

import org.shardspark.internal.failure.InvalidException;

/** A proof of a whole run on a machine that its prover may have chosen. */
public interface BaselinedProof extends FinalProof {
  /**
   * That of the program on the proof's machine. Throws {@link ForeignProofException} unless this
   * release knows the machine, since a program key says nothing of it.
   */
  Baseline knownBaseline(String programKey);

  /** Throws {@link InvalidException} unless that program ran on that machine to exit code 0. */
  RunClaim verify(Baseline baseline);

  @Override
  default RunClaim verify(String programKey) {
    return verify(knownBaseline(programKey));
  }
}
