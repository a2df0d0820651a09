package org.shardspark.internal.verifier;

import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.transcript.Challenger;

/** The challenger as one stage sees it: a failed check names that stage. */
public record Transcript(Stage stage, Challenger challenger) {
  public Transcript at(Stage next) {
    return new Transcript(next, challenger);
  }

  public void require(boolean condition, String cause) {
    if (!condition) {
      throw failure(cause);
    }
  }

  public InvalidException failure(String cause) {
    return new InvalidException("The proof fails at stage " + stage.label() + ": " + cause + ".");
  }

  public void checkWitness(int bits, int witness) {
    require(challenger.checkWitness(bits, witness), "a grinding witness is wrong");
  }
}
