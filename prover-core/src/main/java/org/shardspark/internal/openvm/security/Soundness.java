package org.shardspark.internal.openvm.security;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.LookupBounds;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;

/**
 * The round-by-round soundness of a machine's proofs: the chance that one challenge lets a false
 * claim through, for the largest segment that the machine allows. The worst challenge counts.
 */
public final class Soundness {
  private static final double P = BABY_BEAR.p();
  private static final double CHALLENGES = Math.pow(P, Ext.DEGREE);

  /** A step of the protocol, and the chance of its worst challenge. */
  public record Term(String step, double error) {
    public double bits() {
      return -Math.log(error) / Math.log(2);
    }
  }

  private final Parameters parameters;
  private final List<Chip> chips;
  private final LookupBounds lookups;

  private Soundness(Machine machine, LookupBounds lookups) {
    this.parameters = machine.parameters();
    this.chips = machine.components().stream().map(Component::chip).toList();
    this.lookups = lookups;
  }

  public static Term weakest(Machine machine, LookupBounds lookups) {
    return Collections.max(terms(machine, lookups), Comparator.comparingDouble(Term::error));
  }

  static List<Term> terms(Machine machine, LookupBounds lookups) {
    Soundness soundness = new Soundness(machine, lookups);
    List<Term> terms = new ArrayList<>(soundness.beforeWhir());
    for (int round = 0; round < machine.parameters().whirRounds(); round++) {
      terms.addAll(soundness.whirRound(round));
    }
    return terms;
  }

  /** Until WHIR has picked a codeword, each of those near a commitment has its own chance. */
  private List<Term> beforeWhir() {
    Code committed = code(0, 0);
    double perRoot = committed.listSize() / CHALLENGES;
    int skipDegree = parameters.lanes() - 1;
    double fractions = Math.scalb(2.0 * lookups.maxLookups(), lookups.logMaxTuple());
    int columns = chips.stream().mapToInt(Chip::width).sum();
    int words = Math.max(2, parameters.maxStackedWidth());
    return List.of(
        new Term(
            "the lookups' challenges",
            fractions * perRoot * grinding(parameters.grinding().lookup())),
        new Term("a round of LogUp-GKR", 3 / CHALLENGES),
        new Term("the batching of constraints", batchingDegree() * perRoot),
        new Term("the zerocheck's skip round", (parameters.maxDegree() + 1) * skipDegree * perRoot),
        new Term("the stacked reduction", 2 * Math.max(columns, skipDegree) * perRoot),
        new Term(
            "the batching of stacked columns",
            (words - 1)
                * committed.badChallenges()
                / CHALLENGES
                * grinding(parameters.grinding().batch())));
  }

  /**
   * One chip's constraints are combined by powers, at a point whose new coordinates are the skipped
   * one and those of the rows that LogUp-GKR has not drawn. Then three sums for each chip are.
   */
  private int batchingDegree() {
    int constraints = Math.max(1, most(air -> air.constraints().size()));
    int perRow = most(air -> air.lookups().size());
    int logFractions =
        perRow == 0
            ? 0
            : Math.min(
                Bits.logCeiling(lookups.maxLookups()),
                Bits.logCeiling(chips.size())
                    + Bits.logCeiling(perRow)
                    + parameters.logStackingHeight());
    int undrawn = parameters.logStackingHeight() - Math.max(parameters.logSkip(), logFractions);
    return Math.max(
        Math.max(3, undrawn) + (parameters.lanes() - 1) + (constraints - 1), 3 * chips.size() - 1);
  }

  /** A round's first fold is of its longest word, and so is its worst. */
  private List<Term> whirRound(int round) {
    Code first = code(round, 1);
    Code next = code(round + 1, 0);
    int queries = parameters.queries().get(round);
    double fold = (3 * first.listSize() + first.badChallenges()) / CHALLENGES;
    double missed = Math.pow(passesQuery(code(round, parameters.logFolding())), queries);
    String name = " of WHIR round " + round;
    List<Term> terms = new ArrayList<>();
    terms.add(new Term("the folds" + name, fold * grinding(parameters.grinding().fold())));
    terms.add(
        new Term(
            "the queries" + name,
            missed * grinding(parameters.grinding().query())
                + (queries + 1) * next.listSize() / CHALLENGES));
    if (round + 1 < parameters.whirRounds()) {
      double pairs = next.listSize() * next.listSize() / 2;
      terms.add(
          new Term(
              "the out-of-domain sample" + name, Math.scalb(pairs, next.logDegree()) / CHALLENGES));
    }
    return terms;
  }

  /** After so many folds of a round. What follows the last round is decoded as that one is. */
  private Code code(int round, int folds) {
    int logDegree = parameters.logStackingHeight() - round * parameters.logFolding();
    return new Code(
        logDegree - folds,
        parameters.logCodewordHeight(round) - logDegree,
        parameters.listSizes().get(Math.min(round, parameters.whirRounds() - 1)));
  }

  /** An index is an element modulo the length, so the first p mod length are a little likelier. */
  private static double passesQuery(Code code) {
    double likelier = P % code.length();
    return code.agreement() * (1 - likelier / P)
        + Math.min(code.agreement() * code.length(), likelier) / P;
  }

  /** The chance that a witness passes. */
  private static double grinding(int bits) {
    return Math.ceil(Math.scalb(P, -bits)) / P;
  }

  private int most(ToIntFunction<Air> size) {
    return chips.stream().map(Chip::air).mapToInt(size).max().orElseThrow();
  }
}
