package org.shardspark.internal.sp1.prover;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.prover.Committed;
import org.shardspark.internal.prover.ProofRun;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.sp1.protocol.Basefold;
import org.shardspark.internal.sp1.protocol.Commitments;
import org.shardspark.internal.transcript.Challenger;

/** Opens all stacked columns at one point: batches them, folds the batch, and answers queries. */
final class BasefoldProver {
  private final ProofRun<Parameters> run;
  private final Workspace workspace;
  private final Challenger challenger;
  private final Committed preprocessed;
  private final Committed main;

  /** A codeword whose leaves are the pairs that fold together. */
  private record Oracle(Matrix codeword, MerkleTree tree) {}

  BasefoldProver(ProofRun<Parameters> run, Committed preprocessed, Committed main) {
    this.run = run;
    this.workspace = run.workspace;
    this.challenger = run.challenger;
    this.preprocessed = preprocessed;
    this.main = main;
  }

  BasefoldProof prove(Point point) {
    int batchWitness = run.grind(run.parameters.batchGrindingBits());
    Matrix vector = batch();
    Matrix codeword = new Code(run.parameters, run.hashing).encode(workspace, vector);
    challenger.observe(point.dimension());

    List<BasefoldProof.Round> rounds = new ArrayList<>();
    List<Oracle> oracles = new ArrayList<>();
    while (rounds.size() < point.dimension()) {
      Oracle oracle = new Oracle(codeword, workspace.merkle().hashTree(run.hashing, codeword, 1));
      oracles.add(oracle);
      rounds.add(send(vector, oracle, point.withoutLast(oracles.size())));
      Ext beta = challenger.sample();
      try (Matrix unfolded = vector) {
        vector = workspace.opening().foldCoefficients(unfolded, beta);
      }
      codeword = workspace.opening().foldCodeword(codeword, beta);
    }
    Ext finalValue = KOALA_BEAR.ext(workspace.rows().download(vector), 0);
    vector.close();
    codeword.close();
    challenger.observe(finalValue);

    int queryWitness = run.grind(run.parameters.queryGrindingBits());
    int[] queries = Basefold.sampleQueries(challenger, run.parameters);
    List<MerkleOpening> roundOpenings = openRounds(oracles, queries);
    List<MerkleOpening> columnOpenings =
        List.of(preprocessed.open(workspace, queries), main.open(workspace, queries));
    return new BasefoldProof(
        batchWitness, rounds, finalValue, queryWitness, columnOpenings, roundOpenings);
  }

  private Matrix batch() {
    int columns = preprocessed.stacked().width() + main.stacked().width();
    return workspace
        .opening()
        .combineColumns(
            List.of(preprocessed.stacked(), main.stacked()),
            Basefold.sampleColumnWeights(challenger, columns));
  }

  private BasefoldProof.Round send(Matrix vector, Oracle oracle, Point rest) {
    Ext[] halves = workspace.opening().evaluateHalves(vector, rest);
    Digest commitment =
        Commitments.tensor(
            run.hashing,
            oracle.tree().root(),
            oracle.codeword().logHeight() - 1,
            Basefold.PAIR_WIDTH);
    BasefoldProof.Round round = new BasefoldProof.Round(halves[0], halves[1], commitment);
    Basefold.observe(challenger, round);
    return round;
  }

  /** Frees each oracle too, which makes room for a lean workspace to encode the columns again. */
  private List<MerkleOpening> openRounds(List<Oracle> oracles, int[] queries) {
    List<MerkleOpening> openings = new ArrayList<>();
    for (Oracle oracle : oracles) {
      int[] leaves = Basefold.pairs(queries, openings.size());
      openings.add(workspace.merkle().openLeaves(oracle.tree(), oracle.codeword(), leaves));
      oracle.tree().close();
      oracle.codeword().close();
    }
    return openings;
  }
}
