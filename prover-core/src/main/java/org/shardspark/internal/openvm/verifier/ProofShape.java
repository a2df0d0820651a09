package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.verifier.WrongShape.expect;

import java.util.Collections;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.ShapeRules;
import org.shardspark.internal.openvm.machine.Stack;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.GkrProof;
import org.shardspark.internal.openvm.proof.ReductionProof;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.proof.WhirProof;
import org.shardspark.internal.openvm.proof.ZerocheckProof;
import org.shardspark.internal.openvm.protocol.Zerocheck;
import org.shardspark.internal.verifier.WrongShape;

/** Checks every length in a proof, so that the algebra need not. */
final class ProofShape {
  private static final int GKR_DEGREE = 3;
  private static final int PRODUCT_DEGREE = 2;

  private final SegmentShape shape;
  private final Parameters parameters;
  private final List<Integer> stackedWidths;

  private ProofShape(SegmentShape shape) {
    this.shape = shape;
    this.parameters = shape.parameters();
    this.stackedWidths = shape.commitments().stream().map(Stack::width).toList();
  }

  static SegmentShape check(Machine machine, VerifyingKey key, SegmentProof proof) {
    SegmentShape shape =
        new ShapeRules(machine, key, WrongShape::because).shape(proof.logHeights());
    machine.components().forEach(each -> checkHeader(each, key, proof.chips().get(each.id())));
    ProofShape sizes = new ProofShape(shape);
    sizes.checkGkr(proof.gkr());
    sizes.checkZerocheck(proof.zerocheck());
    sizes.checkReduction(proof.reduction());
    sizes.checkWhir(proof.whir());
    return shape;
  }

  private static void checkHeader(
      Component component, VerifyingKey key, SegmentProof.ChipHeader header) {
    boolean present = header.logHeight().isPresent();
    expect(
        "public values of chip " + component.chip(),
        header.publicValues().size(),
        present ? component.publicValues() : 0);
    if (!header.cachedRoots().equals(present ? key.cachedRoots(component) : List.of())) {
      throw WrongShape.because(
          "the cached columns of chip " + component.chip() + " are not the key's");
    }
  }

  private void checkGkr(GkrProof gkr) {
    expect("layers of fractions", gkr.layers().size(), shape.gkrLayers());
    for (int layer = 0; layer < gkr.layers().size(); layer++) {
      checkSumcheck(gkr.layers().get(layer).rounds(), layer, GKR_DEGREE);
    }
  }

  private void checkZerocheck(ZerocheckProof zerocheck) {
    int tables = shape.tables().size();
    expect("numerators", zerocheck.numerators().size(), tables);
    expect("denominators", zerocheck.denominators().size(), tables);
    expect(
        "coefficients in the zerocheck's skip round",
        zerocheck.skipRound().coefficients().size(),
        Zerocheck.skipCoefficients(parameters));
    checkSumcheck(zerocheck.rounds(), shape.logBlocks(), parameters.maxDegree() + 1);
    expect("opened tables", zerocheck.openings().size(), tables);
    for (int t = 0; t < tables; t++) {
      Component component = shape.tables().get(t).component();
      int values = component.readsNext() ? 2 : 1;
      expectEach(
          "openings of chip " + component.chip(),
          zerocheck.openings().get(t),
          component.partWidths().stream().map(width -> values * width).toList());
    }
  }

  private void checkReduction(ReductionProof reduction) {
    expect(
        "coefficients in the reduction's skip round",
        reduction.skipRound().coefficients().size(),
        2 * parameters.lanes() - 1);
    checkSumcheck(reduction.rounds(), parameters.logStackedBlocks(), PRODUCT_DEGREE);
    expectEach("openings of stacked columns", reduction.openings(), stackedWidths);
  }

  private void checkWhir(WhirProof whir) {
    expect("rounds of WHIR", whir.rounds().size(), parameters.whirRounds());
    expect(
        "final coefficients",
        whir.finalCoefficients().size(),
        1 << parameters.logFinalCoefficients());
    for (int index = 0; index < whir.rounds().size(); index++) {
      WhirProof.Round round = whir.rounds().get(index);
      checkSumcheck(round.folds(), parameters.logFolding(), PRODUCT_DEGREE);
      expect("witnesses of folds", round.foldWitnesses().size(), parameters.logFolding());
      boolean last = index == whir.rounds().size() - 1;
      expect("roots in a round of WHIR", round.folded().isPresent() ? 1 : 0, last ? 0 : 1);
      List<Integer> widths = index == 0 ? stackedWidths : List.of(Ext.DEGREE);
      expect("opened codewords", round.openings().size(), widths.size());
      for (int i = 0; i < widths.size(); i++) {
        checkOpening(round.openings().get(i), widths.get(i), index);
      }
    }
  }

  private void checkOpening(WhirProof.Opening opening, int width, int round) {
    int depth = parameters.logCodewordHeight(round) - parameters.logFolding();
    expect("columns in a codeword", opening.width(), width);
    expect("leaves", opening.leaves().size(), parameters.queries().get(round));
    expect("paths", opening.paths().size(), parameters.queries().get(round));
    for (int query = 0; query < opening.leaves().size(); query++) {
      expect(
          "cells in a leaf", opening.leaves().get(query).length, width << parameters.logFolding());
      expect("words in a path", opening.paths().get(query).length, depth * Digest.LENGTH);
    }
  }

  private static void checkSumcheck(List<List<Ext>> rounds, int count, int degree) {
    expectEach("values in a sumcheck", rounds, Collections.nCopies(count, degree));
  }

  private static void expectEach(String what, List<List<Ext>> lists, List<Integer> sizes) {
    expect("lists of " + what, lists.size(), sizes.size());
    for (int i = 0; i < sizes.size(); i++) {
      expect(what, lists.get(i).size(), sizes.get(i));
    }
  }
}
