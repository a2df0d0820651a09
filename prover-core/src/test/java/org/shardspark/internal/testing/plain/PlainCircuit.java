package org.shardspark.internal.testing.plain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.backend.lookup.Fractions;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.backend.lookup.LookupFraction;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.testing.Samples;

/** A {@link LookupCircuit} with every fraction of every layer written out, padding included. */
public final class PlainCircuit {
  private record Fraction(Ext numerator, Ext denominator) {
    Fraction plus(Fraction other) {
      return new Fraction(
          numerator.times(other.denominator).plus(other.numerator.times(denominator)),
          denominator.times(other.denominator));
    }
  }

  private final Field field;
  private final int logRows;
  private final Fraction padding;

  /** For each lookup, a tree in which fraction i is the sum of fractions 2i and 2i + 1. */
  private final List<Fraction[]> trees = new ArrayList<>();

  private PlainCircuit(Field field, int logRows) {
    this.field = field;
    this.logRows = logRows;
    this.padding = new Fraction(field.zero(), field.one());
  }

  /** As {@link LookupOperations#circuit}, for the rows of each table. */
  public static PlainCircuit of(
      Field field, List<List<Ext[]>> tables, List<LookupFraction> fractions, int logRows) {
    PlainCircuit circuit = new PlainCircuit(field, logRows);
    fractions.forEach(fraction -> circuit.addTree(circuit.onRows(fraction, tables).toList()));
    return circuit;
  }

  /** As {@link LookupOperations#joinedCircuit}. */
  public static PlainCircuit joined(
      Field field, List<List<Ext[]>> tables, List<LookupFraction> fractions, int logRows) {
    PlainCircuit circuit = new PlainCircuit(field, logRows);
    List<Fraction> all =
        fractions.stream().flatMap(fraction -> circuit.onRows(fraction, tables)).toList();
    for (int first = 0; first < all.size(); first += 1 << logRows) {
      circuit.addTree(all.subList(first, Math.min(all.size(), first + (1 << logRows))));
    }
    return circuit;
  }

  /** Fractions that read up to 6 random columns of a table. */
  public static Stream<LookupFraction> randomFractions(
      int table, int width, int count, Samples samples) {
    return Stream.generate(
            () -> {
              int[] above = columns(width, samples.below(3), samples);
              int[] below = columns(width, samples.below(7), samples);
              Affine numerator = new Affine(samples.cell(), above, samples.cells(above.length));
              return new LookupFraction(
                  table, numerator, samples.ext(), below, samples.exts(below.length));
            })
        .limit(count);
  }

  /** Compares the top, and every round of every layer below it. */
  public void check(LookupCircuit actual, Samples samples) {
    assertThat(actual.top())
        .as("the top")
        .isEqualTo(firstRows(layer(0, 0, field.zero(), new Ext[trees.size()])));
    for (int logPairs = 1; logPairs < logRows; logPairs++) {
      Ext lambda = samples.ext();
      // A caller need not take the families that are offered.
      int logFamily = logPairs % 3 == 0 ? 0 : actual.logFamily();
      Ext[] weights = Eq.table(samples.point(Bits.logCeiling(trees.size()) - logFamily));
      Point point = samples.point(logFamily + logPairs);
      PlainRounds expected = layer(logPairs, logFamily, lambda, weights);
      try (LookupCircuit.LayerSums layer = actual.nextLayer(lambda, weights, point)) {
        expected.checkWeighted(layer, point, point.dimension(), samples);
        assertThat(layer.remaining()).as("layer %d", logPairs).isEqualTo(firstRows(expected));
      }
    }
  }

  private void addTree(List<Fraction> leaves) {
    int rows = 1 << logRows;
    Fraction[] tree = new Fraction[2 * rows];
    for (int row = 0; row < rows; row++) {
      tree[rows + row] = row < leaves.size() ? leaves.get(row) : padding;
    }
    for (int i = rows - 1; i > 0; i--) {
      tree[i] = tree[2 * i].plus(tree[2 * i + 1]);
    }
    trees.add(tree);
  }

  /** The rounds of the layer with 2^logPairs pairs of fractions; a row is n0, d0, n1, d1. */
  private PlainRounds layer(int logPairs, int logFamily, Ext lambda, Ext[] weights) {
    List<PlainRounds.Table> tables = new ArrayList<>();
    for (int first = 0; first < trees.size(); first += 1 << logFamily) {
      int family = tables.size();
      tables.add(
          new PlainRounds.Table(
              trees.stream()
                  .skip(first)
                  .limit(1 << logFamily)
                  .flatMap(
                      tree ->
                          IntStream.range(1 << logPairs, 2 << logPairs)
                              .mapToObj(i -> row(tree[2 * i], tree[2 * i + 1])))
                  .toList(),
              row(padding, padding),
              row -> weights[family].times(summand(row, lambda))));
    }
    return new PlainRounds(field, tables, 2);
  }

  private static Fractions firstRows(PlainRounds layer) {
    List<Ext[]> rows = layer.tables().stream().map(table -> table.row(0)).toList();
    return new Fractions(
        rows.stream().flatMap(row -> Stream.of(row[0], row[2])).toList(),
        rows.stream().flatMap(row -> Stream.of(row[1], row[3])).toList());
  }

  private static Ext[] row(Fraction even, Fraction odd) {
    return new Ext[] {even.numerator, even.denominator, odd.numerator, odd.denominator};
  }

  private Ext summand(Ext[] row, Ext lambda) {
    Fraction sum = new Fraction(row[0], row[1]).plus(new Fraction(row[2], row[3]));
    return lambda.times(sum.numerator).plus(sum.denominator).minus(field.one());
  }

  private Stream<Fraction> onRows(LookupFraction fraction, List<List<Ext[]>> tables) {
    return tables.get(fraction.table()).stream().map(row -> onRow(fraction, row));
  }

  private Fraction onRow(LookupFraction fraction, Ext[] row) {
    Affine above = fraction.numerator();
    int[] below = fraction.denominatorColumns();
    return new Fraction(
        PlainRounds.sum(
                field,
                above.columns().length,
                i -> row[above.columns()[i]].times(above.weights()[i]))
            .plus(field.ext(above.constant())),
        PlainRounds.sum(
                field, below.length, i -> row[below[i]].times(fraction.denominatorWeights()[i]))
            .plus(fraction.denominatorConstant()));
  }

  private static int[] columns(int width, int most, Samples samples) {
    return IntStream.range(0, most).map(i -> samples.below(width)).sorted().distinct().toArray();
  }
}
