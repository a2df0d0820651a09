package org.shardspark.internal.cpu;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.KoalaBear;
import org.shardspark.internal.multilinear.Point;

/** BaseFold's operations on vectors over the extension. */
final class Basefold {
  private static final int HALF = KoalaBear.inverse(2);

  /** 1/(2y) for the pairs of a codeword's first tile. Another tile's are a multiple of them. */
  private static final Tile HALF_INVERSES = halfInverses();

  private final Workers workers;

  Basefold(Workers workers) {
    this.workers = workers;
  }

  CpuMatrix combineColumns(CpuMatrix first, CpuMatrix second, Ext[] weights) {
    Column[] columns =
        Stream.of(first, second)
            .flatMap(matrix -> IntStream.range(0, matrix.width()).mapToObj(matrix::column))
            .toArray(Column[]::new);
    CpuMatrix out = new CpuMatrix(first.logHeight(), Ext.DEGREE);
    workers.forEachTile(
        out.height(),
        () -> {
          Tile sum = new Tile();
          Tile cells = new Tile();
          return row -> {
            sum.fill(Ext.ZERO, Tile.length(row, out.height()));
            for (int c = 0; c < columns.length; c++) {
              sum.addMultiple(weights[c], cells.load(columns[c], row));
            }
            sum.store(out.vector(), row);
          };
        });
    return out;
  }

  Ext[] evaluateHalves(CpuMatrix vector, Point point) {
    EqWeights weights = new EqWeights(point);
    return workers.sumTiles(
        vector.height() / 2,
        2,
        () -> {
          Pairs pairs = new Pairs();
          return (first, sums) -> {
            pairs.load(vector.vector(), first);
            sums[0] = sums[0].plus(weights.weigh(pairs.even(), first));
            sums[1] = sums[1].plus(weights.weigh(pairs.odd(), first));
          };
        });
  }

  CpuMatrix foldCoefficients(CpuMatrix vector, Ext beta) {
    return fold(vector, (pairs, first) -> pairs.even().addMultiple(beta, pairs.odd()));
  }

  /** With D = A − B, the fold is B + D/2 + beta·D/(2y). */
  CpuMatrix foldCodeword(CpuMatrix codeword, Ext beta) {
    return fold(
        codeword,
        (pairs, first) -> {
          Tile difference = pairs.even().setCombination(1, pairs.even(), -1, pairs.odd());
          Tile mean = pairs.odd().addMultiple(Ext.of(HALF), difference);
          return mean.addMultiple(
              beta.times(Twiddles.INVERSE.get(first)),
              difference.setProduct(difference, HALF_INVERSES));
        });
  }

  private CpuMatrix fold(CpuMatrix vector, Pairs.Fold fold) {
    CpuMatrix folded = new CpuMatrix(vector.logHeight() - 1, Ext.DEGREE);
    Pairs.map(workers, vector.vector(), folded.vector(), fold);
    return folded;
  }

  private static Tile halfInverses() {
    Ext[] values = new Ext[Tile.SIZE];
    Arrays.setAll(values, j -> Ext.of(KoalaBear.multiply(HALF, Twiddles.INVERSE.get(j))));
    return Tile.of(values);
  }
}
