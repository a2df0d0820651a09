package org.shardspark.internal.openvm.prover;

import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.protocol.Messages;
import org.shardspark.internal.prover.ProofRun;
import org.shardspark.internal.sumcheck.SumcheckProver;
import org.shardspark.internal.sumcheck.Univariate;

/** What OpenVM's stages send in a round. */
final class Rounds {
  private Rounds() {}

  /** A witness of no bits stays out of the transcript. */
  static int grind(ProofRun<Parameters> run, int bits) {
    return bits == 0 ? run.skipWitness() : run.grind(bits);
  }

  static Function<Univariate, Ext> exchange(ProofRun<Parameters> run) {
    return polynomial -> {
      run.challenger.observeAll(Messages.of(polynomial));
      return run.challenger.sample();
    };
  }

  static List<List<Ext>> messages(SumcheckProver sumcheck) {
    return sumcheck.proof().rounds().stream().map(Messages::of).toList();
  }

  /** Returns the challenge. */
  static Ext skip(ProofRun<Parameters> run, Univariate polynomial) {
    run.challenger.observeAll(polynomial.coefficients());
    return run.challenger.sample();
  }
}
