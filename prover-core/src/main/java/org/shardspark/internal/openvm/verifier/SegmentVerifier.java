package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.protocol.ColumnValues;
import org.shardspark.internal.openvm.protocol.Gkr;
import org.shardspark.internal.openvm.protocol.Preamble;
import org.shardspark.internal.openvm.protocol.Prism;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.transcript.Challenger;

/**
 * Verifies segment proofs of one program, without the rules across segments. Several threads may
 * verify at once.
 */
public final class SegmentVerifier {
  private final Machine machine;
  private final VerifyingKey key;

  public SegmentVerifier(Machine machine, VerifyingKey key) {
    this.machine = machine;
    this.key = key;
  }

  /**
   * Returns the shape of the segment that was proved, or throws {@link InvalidException}. Field
   * elements must be canonical, as they are in a decoded proof.
   */
  public SegmentShape verify(SegmentProof proof) {
    return verify(proof, new Challenger(BABY_BEAR));
  }

  /** With a new challenger, which may have a listener. */
  public SegmentShape verify(SegmentProof proof, Challenger challenger) {
    SegmentShape shape = ProofShape.check(machine, key, proof);
    Preamble.observe(challenger, machine, key, proof.mainRoot(), proof.chips());
    GkrVerifier gkr = new GkrVerifier(new Checks(Stage.LOGUP_GKR, challenger), proof.gkr());
    Gkr.Challenges challenges = gkr.sampleChallenges(shape);
    Gkr.Claim leaves = gkr.verify(challenges);
    List<ColumnValues> columns = ColumnValues.of(shape, proof.zerocheck().openings());
    Prism rows =
        new ZerocheckVerifier(new Checks(Stage.ZEROCHECK, challenger), shape, proof, columns)
            .verify(challenges, leaves);
    Prism stacked =
        new ReductionVerifier(new Checks(Stage.REDUCTION, challenger), shape, rows)
            .verify(proof.reduction(), columns);
    List<Digest> roots = new ArrayList<>(List.of(proof.mainRoot()));
    shape.tables().forEach(table -> roots.addAll(key.roots(table.component())));
    new WhirVerifier(new Checks(Stage.WHIR, challenger), machine.parameters(), proof.whir())
        .verify(
            roots,
            stacked.unfolded(machine.parameters().logSkip()),
            proof.reduction().openings().stream().flatMap(List::stream).toList());
    return shape;
  }
}
