package org.shardspark.internal.cpu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.JaggedColumns;
import org.shardspark.internal.backend.JaggedSums;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.Share;
import org.shardspark.internal.field.Ext;

/** The jagged sumcheck's lanes. G is written out, and q is read where it was committed. */
final class CpuJaggedSums implements JaggedSums {
  /** A matrix's cells as one vector, and the range of groups that they make up. */
  private record Part(Column cells, int firstGroup, int groups) {}

  private final Workers workers;
  private final int lanes;
  private final List<Part> parts = new ArrayList<>();
  private Column groupWeights;

  CpuJaggedSums(Workers workers, JaggedColumns columns) {
    this.workers = workers;
    this.lanes = 1 << columns.logLanes();
    int groups = 0;
    for (Matrix matrix : List.of(columns.preprocessed(), columns.main())) {
      int cells = matrix.width() << matrix.logHeight();
      parts.add(
          new Part(Column.ofBase(CpuMatrix.of(matrix).cells(), 0, cells), groups, cells / lanes));
      groups += cells / lanes;
    }
    this.groupWeights = Column.allocate(groups);
    writeGroupWeights(columns);
  }

  private void writeGroupWeights(JaggedColumns columns) {
    EqWeights rows = new EqWeights(columns.rowPoint().withoutLast(columns.logLanes()));
    int[] starts = columns.starts();
    workers.forEach(
        starts.length - 1,
        () -> {
          Tile tile = new Tile();
          return c -> {
            int groups = (starts[c + 1] - starts[c]) / lanes;
            for (int first = 0; first < groups; first += Tile.SIZE) {
              tile.fill(Ext.ZERO, Tile.length(first, groups));
              rows.addTo(tile, first, columns.weights()[c])
                  .store(groupWeights, starts[c] / lanes + first);
            }
          };
        });
  }

  @Override
  public Ext[] laneSums(Share share) {
    Ext[] preprocessed = laneSums(parts.get(0), share);
    Ext[] sums = laneSums(parts.get(1), share);
    Arrays.setAll(sums, lane -> sums[lane].plus(preprocessed[lane]));
    return sums;
  }

  private Ext[] laneSums(Part part, Share share) {
    Column partWeights = groupWeights.slice(part.firstGroup(), part.groups());
    return workers.sumTiles(
        share,
        part.groups(),
        lanes,
        () -> {
          Tile weights = new Tile();
          Tile cells = new Tile();
          return (first, sums) -> {
            weights.load(partWeights, first);
            for (int lane = 0; lane < lanes; lane++) {
              cells.load(part.cells(), first * lanes + lane, lanes, weights.length());
              sums[lane] = sums[lane].plus(cells.setProduct(cells, weights).sum());
            }
          };
        });
  }

  @Override
  public ProductSums bindLanes(Ext[] laneWeights) {
    Column values = Column.allocate(groupWeights.length());
    for (Part part : parts) {
      workers.forEachTile(
          part.groups(),
          () -> {
            Tile sum = new Tile();
            Tile cells = new Tile();
            return first -> {
              sum.fill(Ext.ZERO, Tile.length(first, part.groups()));
              for (int lane = 0; lane < lanes; lane++) {
                cells.load(part.cells(), first * lanes + lane, lanes, sum.length());
                sum.addMultiple(laneWeights[lane], cells);
              }
              sum.store(values, part.firstGroup() + first);
            };
          });
    }
    ProductSums rounds = new CpuProductSums(workers, values, groupWeights);
    close();
    return rounds;
  }

  @Override
  public void close() {
    groupWeights = Column.allocate(0);
  }
}
