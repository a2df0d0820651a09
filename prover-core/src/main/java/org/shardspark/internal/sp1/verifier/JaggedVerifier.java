package org.shardspark.internal.sp1.verifier;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.proof.JaggedProof;
import org.shardspark.internal.sp1.proof.ZerocheckProof;
import org.shardspark.internal.sp1.protocol.AssistAutomaton;
import org.shardspark.internal.sp1.protocol.Commitments;
import org.shardspark.internal.sp1.protocol.JaggedLayout;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.Transcript;

/** The committed columns have the values that the zerocheck claimed. */
final class JaggedVerifier {
  private final Transcript transcript;
  private final Challenger challenger;
  private final Parameters parameters;
  private final JaggedLayout layout;

  JaggedVerifier(Transcript transcript, ShardShape shape) {
    this.transcript = transcript;
    this.challenger = transcript.challenger();
    this.parameters = shape.parameters();
    this.layout = new JaggedLayout(shape.preprocessed(), shape.main());
  }

  /** {@code commitments} are the key's and the shard's. */
  void verify(JaggedProof proof, ZerocheckProof zerocheck, List<Digest> commitments) {
    checkCommitment(proof, 0, commitments, "the key does not commit to its preprocessed tables");
    checkCommitment(proof, 1, commitments, "the main commitment is not to its tables");
    reduceToDenseValue(proof, zerocheck);

    Point point = proof.sumcheck().point();
    int logHeight = parameters.logStackingHeight();
    List<Ext> stackedValues = proof.stackedValues().stream().flatMap(List::stream).toList();
    transcript.require(
        new Mle(KOALA_BEAR, stackedValues)
            .evaluate(point.withoutLast(logHeight))
            .equals(proof.denseValue()),
        "the stacked columns do not give the dense vector's value");
    challenger.observe(proof.denseValue());
    challenger.observeAll(stackedValues);
    new BasefoldVerifier(transcript.at(Stage.BASEFOLD), parameters, proof.basefold())
        .verify(proof.tensorCommitments(), point.last(logHeight), stackedValues);
  }

  private void checkCommitment(
      JaggedProof proof, int index, List<Digest> commitments, String cause) {
    Digest bound =
        Commitments.jagged(
            challenger.hashing(), proof.tensorCommitments().get(index), proof.blocks().get(index));
    transcript.require(bound.equals(commitments.get(index)), cause);
  }

  private void reduceToDenseValue(JaggedProof proof, ZerocheckProof zerocheck) {
    List<Ext> claims = layout.claims(zerocheck.values());
    Point columnPoint = challenger.samplePoint(Bits.logCeiling(claims.size()));
    SumcheckProof sumcheck = proof.sumcheck();
    SumcheckVerifier.check(transcript, sumcheck, new Mle(KOALA_BEAR, claims).evaluate(columnPoint));
    AssistAutomaton automaton = new AssistAutomaton(zerocheck.sumcheck().point(), sumcheck.point());
    Ext jaggedWeight =
        new AssistVerifier(transcript.at(Stage.ASSIST), automaton)
            .verify(proof.assist(), layout.starts(), Eq.table(columnPoint));
    transcript.require(
        sumcheck.finalValue().equals(proof.denseValue().times(jaggedWeight)),
        "the dense vector's value does not give the columns' values");
  }
}
