package org.shardspark.internal.openvm.verifier;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.shardspark.internal.failure.InvalidException;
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

/** Checks every length in a proof, so that the algebra need not. */
final class ProofShape {
  private static final int GKR_DEGREE = 3;
  private static final int PRODUCT_DEGREE = 2;

  private final SegmentShape shape;
  private final Parameters parameters;
  private final List<Stack> commitments;

  private ProofShape(SegmentShape shape) {
    this.shape = shape;
    this.parameters = shape.parameters();
    this.commitments = shape.commitments();
  }

  static SegmentShape check(Machine machine, VerifyingKey key, SegmentProof proof) {
    requireSize(proof.chips(), machine.components().size(), "chips");
    List<SegmentShape.Table> tables = new ArrayList<>();
    for (Component component : machine.components()) {
      proof
          .chips()
          .get(component.id())
          .logHeight()
          .ifPresent(logHeight -> tables.add(new SegmentShape.Table(component, logHeight)));
    }
    SegmentShape shape = new SegmentShape(machine.parameters(), tables);
    new ShapeRules(machine, key, ProofShape::failure).check(shape);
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
    requireSize(
        header.publicValues(),
        present ? component.publicValues() : 0,
        "public values of chip " + component.chip());
    if (!header.cachedRoots().equals(present ? key.cachedRoots(component) : List.of())) {
      throw failure("the cached columns of chip " + component.chip() + " are not the key's");
    }
  }

  private void checkGkr(GkrProof gkr) {
    requireSize(gkr.layers(), shape.gkrLayers(), "layers of fractions");
    for (int layer = 0; layer < gkr.layers().size(); layer++) {
      requireRounds(gkr.layers().get(layer).rounds(), layer, GKR_DEGREE);
    }
  }

  private void checkZerocheck(ZerocheckProof zerocheck) {
    int tables = shape.tables().size();
    requireSize(zerocheck.numerators(), tables, "numerators");
    requireSize(zerocheck.denominators(), tables, "denominators");
    requireSize(
        zerocheck.skipRound().coefficients(),
        Zerocheck.skipCoefficients(parameters),
        "coefficients in the zerocheck's skip round");
    requireRounds(zerocheck.rounds(), shape.logBlocks(), parameters.maxDegree() + 1);
    requireSize(zerocheck.openings(), tables, "opened tables");
    for (int t = 0; t < tables; t++) {
      Component component = shape.tables().get(t).component();
      int values = component.readsNext() ? 2 : 1;
      requireSizes(
          zerocheck.openings().get(t),
          component.partWidths().stream().map(width -> values * width).toList(),
          "openings of chip " + component.chip());
    }
  }

  private void checkReduction(ReductionProof reduction) {
    requireSize(
        reduction.skipRound().coefficients(),
        2 * parameters.lanes() - 1,
        "coefficients in the reduction's skip round");
    requireRounds(reduction.rounds(), parameters.logStackedBlocks(), PRODUCT_DEGREE);
    requireSizes(reduction.openings(), stackedWidths(), "openings of stacked columns");
  }

  private void checkWhir(WhirProof whir) {
    requireSize(whir.rounds(), parameters.whirRounds(), "rounds of WHIR");
    requireSize(
        whir.finalCoefficients(), 1 << parameters.logFinalCoefficients(), "final coefficients");
    for (int index = 0; index < whir.rounds().size(); index++) {
      WhirProof.Round round = whir.rounds().get(index);
      requireRounds(round.folds(), parameters.logFolding(), PRODUCT_DEGREE);
      requireSize(round.foldWitnesses(), parameters.logFolding(), "witnesses of folds");
      boolean last = index == whir.rounds().size() - 1;
      requireCount(round.folded().isPresent() ? 1 : 0, last ? 0 : 1, "roots in a round of WHIR");
      List<Integer> widths = index == 0 ? stackedWidths() : List.of(Ext.DEGREE);
      requireSize(round.openings(), widths.size(), "opened codewords");
      for (int i = 0; i < widths.size(); i++) {
        checkOpening(round.openings().get(i), widths.get(i), index);
      }
    }
  }

  private void checkOpening(WhirProof.Opening opening, int width, int round) {
    int depth = parameters.logCodewordHeight(round) - parameters.logFolding();
    requireCount(opening.width(), width, "columns in a codeword");
    requireSize(opening.leaves(), parameters.queries().get(round), "leaves");
    requireSize(opening.paths(), parameters.queries().get(round), "paths");
    for (int query = 0; query < opening.leaves().size(); query++) {
      requireCount(
          opening.leaves().get(query).length, width << parameters.logFolding(), "cells in a leaf");
      requireCount(opening.paths().get(query).length, depth * Digest.LENGTH, "words in a path");
    }
  }

  private List<Integer> stackedWidths() {
    return commitments.stream().map(Stack::width).toList();
  }

  private static void requireRounds(List<List<Ext>> rounds, int count, int degree) {
    requireSizes(rounds, Collections.nCopies(count, degree), "values in a sumcheck");
  }

  private static void requireSizes(List<List<Ext>> lists, List<Integer> sizes, String what) {
    requireSize(lists, sizes.size(), "lists of " + what);
    for (int i = 0; i < sizes.size(); i++) {
      requireSize(lists.get(i), sizes.get(i), what);
    }
  }

  private static void requireSize(List<?> list, int size, String what) {
    requireCount(list.size(), size, what);
  }

  private static void requireCount(int actual, int expected, String what) {
    if (actual != expected) {
      throw failure("it has %d %s in place of %d".formatted(actual, what, expected));
    }
  }

  private static InvalidException failure(String cause) {
    return new InvalidException("The proof has the wrong shape: " + cause + ".");
  }
}
