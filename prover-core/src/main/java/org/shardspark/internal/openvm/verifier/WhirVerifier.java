package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.proof.WhirProof;
import org.shardspark.internal.openvm.protocol.Coset;
import org.shardspark.internal.openvm.protocol.Messages;
import org.shardspark.internal.openvm.protocol.Whir;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.MerklePaths;

/** Checks that the committed messages have the claimed values at a point. */
final class WhirVerifier {
  /** A claim on the value at z of the polynomial so far. */
  private record Evaluation(Ext weight, Ext z) {
    Evaluation fold(Ext alpha) {
      return new Evaluation(
          weight.times(Whir.foldedFactor(BABY_BEAR.one(), z, alpha)), z.squared(1));
    }
  }

  private static final Poseidon2 HASHER = Poseidon2.of(BABY_BEAR);

  private final Checks checks;
  private final Challenger challenger;
  private final Parameters parameters;
  private final WhirProof proof;
  private final List<Evaluation> evaluations = new ArrayList<>();
  private final List<Ext> alphas = new ArrayList<>();
  private Ext claim = BABY_BEAR.zero();

  WhirVerifier(Checks checks, Parameters parameters, WhirProof proof) {
    this.checks = checks;
    this.challenger = checks.challenger();
    this.parameters = parameters;
    this.proof = proof;
  }

  void verify(List<Digest> commitments, Point point, List<Ext> values) {
    checks.checkWitness(parameters.grinding().batch(), proof.batchWitness());
    Ext mu = challenger.sample();
    claim = new Univariate(values).evaluate(mu);
    List<Digest> roots = commitments;
    Ext[] columnWeights = Ext.progression(BABY_BEAR.one(), mu, values.size());
    for (int index = 0; index < proof.rounds().size(); index++) {
      verifyRound(index, roots, columnWeights);
      roots = proof.rounds().get(index).folded().map(WhirProof.Folded::root).stream().toList();
      columnWeights = BABY_BEAR.basis();
    }
    checks.require(claim.equals(finalSum(point)), "the final polynomial does not meet the claims");
  }

  private void verifyRound(int index, List<Digest> roots, Ext[] columnWeights) {
    WhirProof.Round round = proof.rounds().get(index);
    for (int fold = 0; fold < parameters.logFolding(); fold++) {
      verifyFold(round.folds().get(fold), round.foldWitnesses().get(fold));
    }
    Optional<Ext> outside = round.folded().map(this::sampleOutside);
    if (outside.isEmpty()) {
      challenger.observeAll(proof.finalCoefficients());
    }
    checks.checkWitness(parameters.grinding().query(), round.queryWitness());
    int[] queries = Whir.sampleQueries(challenger, parameters, index);
    Ext[] weights = Whir.sampleClaimWeights(challenger, queries.length);
    outside.ifPresent(z -> addClaim(weights[0], z, round.folded().orElseThrow().outOfDomain()));
    checks.require(
        IntStream.range(0, roots.size())
            .parallel()
            .allMatch(i -> leadsToRoot(round.openings().get(i), queries, roots.get(i))),
        "a Merkle path of round " + index + " does not lead to its root");
    List<Ext> values =
        IntStream.range(0, queries.length)
            .parallel()
            .mapToObj(
                query -> foldLeaf(index, queries[query], combine(round, query, columnWeights)))
            .toList();
    int leafRoot =
        BABY_BEAR.rootOfUnity(parameters.logCodewordHeight(index) - parameters.logFolding());
    for (int query = 0; query < queries.length; query++) {
      Ext z = BABY_BEAR.ext(BABY_BEAR.power(leafRoot, queries[query]));
      addClaim(weights[1 + query], z, values.get(query));
    }
  }

  /** The value that a leaf's rows give the polynomial that the round has folded. */
  private Ext foldLeaf(int round, int leaf, Ext[] rows) {
    Coset coset = Coset.at(rows, leaf, parameters.logCodewordHeight(round));
    for (Ext alpha : alphas.subList(round * parameters.logFolding(), alphas.size())) {
      coset = coset.fold(alpha);
    }
    return coset.values()[0];
  }

  private void verifyFold(List<Ext> message, int witness) {
    challenger.observeAll(message);
    checks.checkWitness(parameters.grinding().fold(), witness);
    Ext alpha = challenger.sample();
    alphas.add(alpha);
    claim = Messages.claimAfter(claim, message, alpha);
    evaluations.replaceAll(evaluation -> evaluation.fold(alpha));
  }

  private Ext sampleOutside(WhirProof.Folded folded) {
    challenger.observe(folded.root());
    Ext z = challenger.sample();
    challenger.observe(folded.outOfDomain());
    return z;
  }

  private void addClaim(Ext weight, Ext z, Ext value) {
    evaluations.add(new Evaluation(weight, z));
    claim = claim.plus(weight.times(value));
  }

  private static boolean leadsToRoot(WhirProof.Opening opening, int[] queries, Digest root) {
    List<Digest> leaves =
        opening.leaves().parallelStream()
            .map(cells -> hashRows(cells, 0, cells.length, opening.width()))
            .toList();
    return MerklePaths.leadTo(Poseidon2.of(BABY_BEAR), root, queries, leaves, opening.paths());
  }

  /** A leaf's digest is the root of a tree over the hashes of its rows. */
  private static Digest hashRows(int[] cells, int from, int to, int width) {
    if (to - from == width) {
      return HASHER.hash(Arrays.copyOfRange(cells, from, to));
    }
    int middle = (from + to) / 2;
    return HASHER.compress(
        hashRows(cells, from, middle, width), hashRows(cells, middle, to, width));
  }

  /** The weighted sum of each row of a query's leaves, over the columns of all codewords. */
  private Ext[] combine(WhirProof.Round round, int query, Ext[] columnWeights) {
    Ext[] rows = BABY_BEAR.zeros(1 << parameters.logFolding());
    int first = 0;
    for (WhirProof.Opening opening : round.openings()) {
      int[] cells = opening.leaves().get(query);
      for (int i = 0; i < cells.length; i++) {
        int row = i / opening.width();
        rows[row] = rows[row].plus(columnWeights[first + i % opening.width()].times(cells[i]));
      }
      first += opening.width();
    }
    return rows;
  }

  /** What the final polynomial makes of the claim at the point and of all later ones. */
  private Ext finalSum(Point point) {
    Ext sum =
        new Mle(BABY_BEAR, proof.finalCoefficients()).evaluate(point.withoutLast(alphas.size()));
    for (int bit = 0; bit < alphas.size(); bit++) {
      Ext u = point.forBit(bit);
      sum = sum.times(Whir.foldedFactor(u.complement(), u, alphas.get(bit)));
    }
    Univariate polynomial = new Univariate(proof.finalCoefficients());
    return evaluations.parallelStream()
        .map(evaluation -> evaluation.weight().times(polynomial.evaluate(evaluation.z())))
        .reduce(BABY_BEAR.zero(), Ext::plus)
        .plus(sum);
  }
}
