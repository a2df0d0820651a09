package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Fractions;
import org.shardspark.internal.backend.LookupCircuit;
import org.shardspark.internal.backend.LookupFraction;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.field.Ext;

/** A {@link LookupCircuit} with every fraction of every layer written out, padding included. */
final class PlainCircuit {
  private record Fraction(Ext numerator, Ext denominator) {
    static final Fraction PADDING = new Fraction(KOALA_BEAR.zero(), KOALA_BEAR.one());

    Fraction plus(Fraction other) {
      return new Fraction(
          numerator.times(other.denominator).plus(other.numerator.times(denominator)),
          denominator.times(other.denominator));
    }
  }

  /** For each lookup, a tree in which fraction i is the sum of fractions 2i and 2i + 1. */
  private final List<Fraction[]> trees = new ArrayList<>();

  PlainCircuit(PlainShard shard, Tables tables, List<LookupFraction> fractions) {
    int rows = 1 << shard.logRows();
    for (LookupFraction fraction : fractions) {
      List<Ext[]> table = shard.rows(tables.tables().get(fraction.table()));
      Fraction[] tree = new Fraction[2 * rows];
      Arrays.fill(tree, Fraction.PADDING);
      for (int row = 0; row < table.size(); row++) {
        tree[rows + row] = onRow(fraction, table.get(row));
      }
      for (int i = rows - 1; i > 0; i--) {
        tree[i] = tree[2 * i].plus(tree[2 * i + 1]);
      }
      trees.add(tree);
    }
  }

  /** As many fractions for each table as it has lookups, reading 0 to 6 random columns. */
  static List<LookupFraction> randomFractions(Tables tables, Samples samples) {
    List<LookupFraction> fractions = new ArrayList<>();
    for (int t = 0; t < tables.tables().size(); t++) {
      Chip chip = tables.tables().get(t).chip();
      for (int i = 0; i < chip.air().lookups().size(); i++) {
        int[] above = columns(chip, samples.below(3), samples);
        int[] below = columns(chip, samples.below(7), samples);
        Affine numerator = new Affine(samples.cell(), above, samples.cells(above.length));
        fractions.add(
            new LookupFraction(t, numerator, samples.ext(), below, samples.exts(below.length)));
      }
    }
    return fractions;
  }

  Fractions top() {
    return firstRows(layer(0, KOALA_BEAR.zero(), new Ext[trees.size()]));
  }

  /** The rounds of the layer with 2^logPairs pairs of fractions; a row is n0, d0, n1, d1. */
  PlainRounds layer(int logPairs, Ext lambda, Ext[] lookupWeights) {
    List<PlainRounds.Table> tables = new ArrayList<>();
    for (Fraction[] tree : trees) {
      int lookup = tables.size();
      tables.add(
          new PlainRounds.Table(
              IntStream.range(1 << logPairs, 2 << logPairs)
                  .mapToObj(i -> row(tree[2 * i], tree[2 * i + 1]))
                  .toList(),
              row(Fraction.PADDING, Fraction.PADDING),
              row -> lookupWeights[lookup].times(summand(row, lambda))));
    }
    return new PlainRounds(tables, 2);
  }

  static Fractions firstRows(PlainRounds layer) {
    List<Ext[]> rows = layer.tables().stream().map(table -> table.row(0)).toList();
    return new Fractions(
        rows.stream().flatMap(row -> Stream.of(row[0], row[2])).toList(),
        rows.stream().flatMap(row -> Stream.of(row[1], row[3])).toList());
  }

  private static Ext[] row(Fraction even, Fraction odd) {
    return new Ext[] {even.numerator, even.denominator, odd.numerator, odd.denominator};
  }

  private static Ext summand(Ext[] row, Ext lambda) {
    Fraction sum = new Fraction(row[0], row[1]).plus(new Fraction(row[2], row[3]));
    return lambda.times(sum.numerator).plus(sum.denominator).minus(KOALA_BEAR.one());
  }

  private static Fraction onRow(LookupFraction fraction, Ext[] row) {
    Affine above = fraction.numerator();
    int[] below = fraction.denominatorColumns();
    return new Fraction(
        PlainRounds.sum(
                above.columns().length, i -> row[above.columns()[i]].times(above.weights()[i]))
            .plus(KOALA_BEAR.ext(above.constant())),
        PlainRounds.sum(below.length, i -> row[below[i]].times(fraction.denominatorWeights()[i]))
            .plus(fraction.denominatorConstant()));
  }

  private static int[] columns(Chip chip, int most, Samples samples) {
    return IntStream.range(0, most)
        .map(i -> samples.below(chip.width()))
        .sorted()
        .distinct()
        .toArray();
  }
}
