package org.shardspark.internal.sp1.verifier;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.sp1.protocol.Basefold;
import org.shardspark.internal.sp1.protocol.Commitments;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.MerklePaths;
import org.shardspark.internal.verifier.Transcript;

/** The committed stacked columns have the claimed values at a point. */
final class BasefoldVerifier {
  private static final int HALF = KOALA_BEAR.inverse(2);

  private final Transcript transcript;
  private final Challenger challenger;
  private final Parameters parameters;
  private final BasefoldProof proof;

  BasefoldVerifier(Transcript transcript, Parameters parameters, BasefoldProof proof) {
    this.transcript = transcript;
    this.challenger = transcript.challenger();
    this.parameters = parameters;
    this.proof = proof;
  }

  void verify(List<Digest> commitments, Point point, List<Ext> values) {
    transcript.checkWitness(parameters.batchGrindingBits(), proof.batchWitness());
    Ext[] weights = Basefold.sampleColumnWeights(challenger, values.size());
    Ext claim = KOALA_BEAR.zero();
    for (int column = 0; column < weights.length; column++) {
      claim = claim.plus(weights[column].times(values.get(column)));
    }
    List<Ext> betas = checkRounds(point, claim);
    transcript.checkWitness(parameters.queryGrindingBits(), proof.queryWitness());
    int[] queries = Basefold.sampleQueries(challenger, parameters);
    for (int query = 0; query < queries.length; query++) {
      checkFolds(query, queries[query], batchedRow(query, weights), betas);
    }
    List<Opened> trees = new ArrayList<>();
    for (int i = 0; i < commitments.size(); i++) {
      trees.add(new Opened(proof.columnOpenings().get(i), commitments.get(i), queries));
    }
    for (int round = 0; round < betas.size(); round++) {
      Digest commitment = proof.rounds().get(round).commitment();
      trees.add(
          new Opened(proof.roundOpenings().get(round), commitment, Basefold.pairs(queries, round)));
    }
    checkOpenings(trees);
  }

  /** Returns each round's folding challenge. */
  private List<Ext> checkRounds(Point point, Ext batchedValue) {
    challenger.observe(point.dimension());
    List<Ext> betas = new ArrayList<>();
    Ext claim = batchedValue;
    for (BasefoldProof.Round round : proof.rounds()) {
      Ext coordinate = point.forBit(betas.size());
      transcript.require(
          coordinate.interpolate(round.atZero(), round.atOne()).equals(claim),
          "a round's halves do not give its claim");
      Basefold.observe(challenger, round);
      Ext beta = challenger.sample();
      betas.add(beta);
      claim = round.atZero().plus(beta.times(round.atOne()));
    }
    transcript.require(proof.finalValue().equals(claim), "the last round misses the final value");
    challenger.observe(proof.finalValue());
    return betas;
  }

  private Ext batchedRow(int query, Ext[] weights) {
    Ext sum = KOALA_BEAR.zero();
    int column = 0;
    for (MerkleOpening opening : proof.columnOpenings()) {
      for (int cell : opening.leaves().get(query)) {
        sum = sum.plus(weights[column++].times(cell));
      }
    }
    return sum;
  }

  /**
   * Row i of a codeword is its value at x = ω^reverse(i). A pair holds the values A at y and B at
   * −y, and folds to (A + B)/2 + β·(A − B)/2y at y².
   */
  private void checkFolds(int query, int row, Ext batchedRow, List<Ext> betas) {
    int logRows = parameters.logCodewordHeight();
    int inverseX =
        KOALA_BEAR.power(
            KOALA_BEAR.rootOfUnity(logRows), (1 << logRows) - Bits.reverse(row, logRows));
    Ext value = batchedRow;
    for (int round = 0; round < betas.size(); round++) {
      int[] pair = proof.roundOpenings().get(round).leaves().get(query);
      Ext even = KOALA_BEAR.ext(pair, 0);
      Ext odd = KOALA_BEAR.ext(pair, Ext.DEGREE);
      boolean isEven = (row >> round & 1) == 0;
      transcript.require(
          value.equals(isEven ? even : odd), "a codeword does not follow from the one before it");
      int inverseY = isEven ? inverseX : KOALA_BEAR.negate(inverseX);
      Ext oddPart = even.minus(odd).times(inverseY);
      value = even.plus(odd).plus(betas.get(round).times(oddPart)).times(HALF);
      inverseX = KOALA_BEAR.multiply(inverseX, inverseX);
    }
    transcript.require(
        value.equals(proof.finalValue()), "a query does not fold to the final value");
  }

  /** The paths are most of a verifier's time, and each level of a run's tree waits for them. */
  private void checkOpenings(List<Opened> trees) {
    Hashing hashing = challenger.hashing();
    transcript.require(
        trees.stream().allMatch(tree -> tree.hasCommittedRoot(hashing)),
        "an opening's root is not the one committed to");
    transcript.require(
        trees.parallelStream().allMatch(tree -> tree.leadsToRoot(hashing)),
        "a Merkle path does not lead to its root");
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Opened(MerkleOpening opening, Digest commitment, int[] indices) {
    boolean hasCommittedRoot(Hashing hashing) {
      return Commitments.tensor(hashing, opening.root(), opening.logLeaves(), opening.leafWidth())
          .equals(commitment);
    }

    boolean leadsToRoot(Hashing hashing) {
      List<Digest> leaves = opening.leaves().stream().map(hashing::hash).toList();
      return MerklePaths.leadTo(hashing, opening.root(), indices, leaves, opening.paths());
    }
  }
}
