package org.shardspark.internal.sp1.verifier;

import static org.shardspark.internal.verifier.WrongShape.expect;

import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.ShapeRules;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.proof.JaggedProof;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.proof.ZerocheckProof;
import org.shardspark.internal.sp1.protocol.Basefold;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.verifier.WrongShape;

/**
 * Checks every length and size in a proof against those that its chips and heights imply, so that
 * the stages index freely.
 */
final class ProofShape {
  private static final int GKR_DEGREE = 3;
  private static final int ZEROCHECK_DEGREE = Parameters.MAX_CONSTRAINT_DEGREE + 1;
  private static final int PRODUCT_DEGREE = 2;

  private final ShardShape shape;
  private final Parameters parameters;
  private final List<Stacking> stackings;

  private ProofShape(ShardShape shape) {
    this.shape = shape;
    this.parameters = shape.parameters();
    this.stackings = List.of(shape.preprocessed(), shape.main());
  }

  static ShardShape check(Machine machine, ShardProof proof) {
    ShapeRules rules = new ShapeRules(machine, WrongShape::because);
    rules.checkPublicValues(proof.publicValues());
    List<String> names = proof.zerocheck().values().stream().map(ChipValues::chip).toList();
    ProofShape expected = new ProofShape(rules.shape(names, proof.heights()));
    expected.checkGkr(proof.gkr());
    expected.checkZerocheck(proof.zerocheck());
    expected.checkJagged(proof.jagged());
    expected.checkBasefold(proof.jagged().basefold());
    return expected.shape;
  }

  private void checkGkr(GkrProof gkr) {
    int logOutputs = Bits.logCeiling(shape.lookupCount()) + 1;
    expect("output numerators", gkr.numerators().size(), 1 << logOutputs);
    expect("output denominators", gkr.denominators().size(), 1 << logOutputs);
    expect("layers of the lookup circuit", gkr.layers().size(), parameters.maxLogRows() - 1);
    for (int i = 0; i < gkr.layers().size(); i++) {
      checkSumcheck(gkr.layers().get(i).sumcheck(), logOutputs + i, GKR_DEGREE);
    }
    expect("coordinates of a row", gkr.point().dimension(), parameters.maxLogRows());
    checkValues(gkr.values());
  }

  private void checkZerocheck(ZerocheckProof zerocheck) {
    checkSumcheck(zerocheck.sumcheck(), parameters.maxLogRows(), ZEROCHECK_DEGREE);
    checkValues(zerocheck.values());
  }

  private void checkJagged(JaggedProof jagged) {
    if (!jagged.blocks().equals(stackings.stream().map(Stacking::blocks).toList())) {
      throw WrongShape.because("its row and column counts are not those of its chips");
    }
    int logArea = Bits.logCeiling(stackings.stream().mapToLong(Stacking::paddedCells).sum());
    expect("bits of a row", jagged.maxLogRows(), parameters.maxLogRows());
    expect("bits of a cell's index", jagged.logArea(), logArea);
    expect("tensor commitments", jagged.tensorCommitments().size(), stackings.size());
    checkSumcheck(jagged.sumcheck(), logArea, PRODUCT_DEGREE);
    checkSumcheck(jagged.assist(), 2 * (logArea + 1), PRODUCT_DEGREE);
    expect("lists of stacked values", jagged.stackedValues().size(), stackings.size());
    for (int i = 0; i < stackings.size(); i++) {
      int columns = stackings.get(i).stackedColumns();
      expect("stacked values", jagged.stackedValues().get(i).size(), columns);
    }
  }

  private void checkBasefold(BasefoldProof basefold) {
    int logRows = parameters.logCodewordHeight();
    int rounds = parameters.logStackingHeight();
    expect("rounds of BaseFold", basefold.rounds().size(), rounds);
    expect("openings of columns", basefold.columnOpenings().size(), stackings.size());
    for (int i = 0; i < stackings.size(); i++) {
      checkOpening(basefold.columnOpenings().get(i), logRows, stackings.get(i).stackedColumns());
    }
    expect("openings of rounds", basefold.roundOpenings().size(), rounds);
    for (int round = 0; round < rounds; round++) {
      checkOpening(basefold.roundOpenings().get(round), logRows - 1 - round, Basefold.PAIR_WIDTH);
    }
  }

  private void checkValues(List<ChipValues> values) {
    expect("chips with values", values.size(), shape.tables().size());
    for (int i = 0; i < values.size(); i++) {
      Chip chip = shape.tables().get(i).chip();
      ChipValues opened = values.get(i);
      if (!opened.chip().equals(chip.name())) {
        throw WrongShape.because("it lacks the values of chip " + chip);
      }
      expect("main values of chip " + chip, opened.main().size(), chip.mainWidth());
      expect(
          "preprocessed values of chip " + chip,
          opened.preprocessed().size(),
          chip.preprocessedWidth());
    }
  }

  private void checkOpening(MerkleOpening opening, int logLeaves, int leafWidth) {
    expect("levels of a tree", opening.logLeaves(), logLeaves);
    expect("columns of a tree", opening.leafWidth(), leafWidth);
    expect("opened leaves", opening.leaves().size(), parameters.queries());
    expect("Merkle paths", opening.paths().size(), parameters.queries());
    opening.leaves().forEach(leaf -> expect("values in a leaf", leaf.length, leafWidth));
    opening
        .paths()
        .forEach(path -> expect("words in a path", path.length, logLeaves * Digest.LENGTH));
  }

  private static void checkSumcheck(SumcheckProof sumcheck, int variables, int degree) {
    expect("rounds of a sumcheck", sumcheck.rounds().size(), variables);
    expect("coordinates of a sumcheck's point", sumcheck.point().dimension(), variables);
    for (Univariate round : sumcheck.rounds()) {
      expect("coefficients in a round", round.coefficients().size(), degree + 1);
    }
  }
}
