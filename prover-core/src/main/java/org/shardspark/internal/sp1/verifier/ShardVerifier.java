package org.shardspark.internal.sp1.verifier;

import java.util.List;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.protocol.Preamble;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.Transcript;

/**
 * Verifies shard proofs of one program. The rules across shards are {@code ChainVerifier}'s.
 * Several threads may verify at once.
 */
public final class ShardVerifier {
  private final Machine machine;
  private final VerifyingKey key;

  public ShardVerifier(Machine machine, VerifyingKey key) {
    this.machine = machine;
    this.key = key;
  }

  /**
   * Returns the shape of the shard that was proved, or throws {@link InvalidException}. Field
   * elements must be canonical, as they are in a decoded proof.
   */
  public ShardShape verify(ShardProof proof) {
    return verify(proof, (sampled, value) -> {});
  }

  /** Shows the transcript to a listener. */
  public ShardShape verify(ShardProof proof, Challenger.Listener listener) {
    Challenger challenger = new Challenger(machine.hashing(), listener);
    ShardShape shape = ProofShape.check(machine, proof);
    List<Integer> publicValues = proof.publicValues();
    Preamble.observe(challenger, key, publicValues, proof.mainCommitment(), shape);
    new GkrVerifier(new Transcript(Stage.LOGUP_GKR, challenger), shape, publicValues)
        .verify(proof.gkr(), machine.publicValues());
    new ZerocheckVerifier(new Transcript(Stage.ZEROCHECK, challenger), shape, publicValues)
        .verify(proof.zerocheck(), proof.gkr());
    new JaggedVerifier(new Transcript(Stage.JAGGED, challenger), shape)
        .verify(
            proof.jagged(),
            proof.zerocheck(),
            List.of(key.preprocessedCommitment(), proof.mainCommitment()));
    return shape;
  }
}
