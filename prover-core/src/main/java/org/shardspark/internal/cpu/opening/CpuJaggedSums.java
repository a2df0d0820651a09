package org.shardspark.internal.cpu.opening;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.opening.JaggedColumns;
import org.shardspark.internal.backend.opening.JaggedSums;
import org.shardspark.internal.cpu.device.Column;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.cpu.multilinear.EqWeights;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** The jagged sumcheck's lanes. G is written out, and q is read where it was committed. */
final class CpuJaggedSums implements JaggedSums {
  /** A matrix's cells as one vector, and the range of groups that they make up. */
  private record Part(Column cells, int firstGroup, int groups) {}

  private final Field field;
  private final Workers workers;
  private final int lanes;
  private final List<Part> parts = new ArrayList<>();
  private Column groupWeights;

  CpuJaggedSums(Workers workers, JaggedColumns columns, Share share) {
    this.field = columns.rowPoint().field();
    this.workers = workers;
    this.lanes = 1 << columns.logLanes();
    int groups = 0;
    for (JaggedColumns.Part part : columns.partsOf(share)) {
      Span span = part.cells();
      Column cells =
          Column.ofBase(CpuMatrix.of(part.matrix()).cells(), span.start(), span.length());
      parts.add(new Part(cells, groups, span.length() / lanes));
      groups += span.length() / lanes;
    }
    // A column's tiles are written whole, so they may overhang the share at either end.
    this.groupWeights = Column.allocate(field, groups + 2 * Tile.SIZE).slice(Tile.SIZE, groups);
    writeGroupWeights(columns, columns.cellsOf(share));
  }

  private void writeGroupWeights(JaggedColumns columns, Span share) {
    EqWeights rows = new EqWeights(columns.rowPoint().withoutLast(columns.logLanes()));
    int[] starts = columns.starts();
    workers.forEach(
        starts.length - 1,
        () -> {
          Tile tile = new Tile(field);
          return c -> {
            int height = starts[c + 1] - starts[c];
            Span own = share.within(starts[c], height);
            int end = own.length() == 0 ? 0 : own.end() / lanes;
            for (int first = own.start() / lanes & -Tile.SIZE; first < end; first += Tile.SIZE) {
              tile.fill(field.zero(), Tile.length(first, height / lanes));
              rows.addTo(tile, first, columns.weights()[c])
                  .store(groupWeights, (starts[c] - share.start()) / lanes + first);
            }
            if (height > 0
                && columns.lagWeights().length > 0
                && !columns.lagWeights()[c].isZero()) {
              addLagged(
                  rows,
                  columns.lagWeights()[c],
                  groupWeights.slice(starts[c] / lanes, height / lanes),
                  tile);
            }
          };
        });
  }

  private static void addLagged(EqWeights rows, Ext weight, Column groups, Tile tile) {
    int last = groups.length() - 1;
    for (int first = 0; first < last; first += Tile.SIZE) {
      tile.load(groups, first + 1, 1, Tile.length(first, last));
      rows.addTo(tile, first, weight).store(groups, first + 1);
    }
    groups.set(0, groups.get(0).plus(weight.times(rows.at(last))));
  }

  @Override
  public Ext[] laneSums() {
    Ext[] sums = field.zeros(lanes);
    for (Part part : parts) {
      Ext[] ofPart = laneSums(part);
      Arrays.setAll(sums, lane -> sums[lane].plus(ofPart[lane]));
    }
    return sums;
  }

  private Ext[] laneSums(Part part) {
    Column partWeights = groupWeights.slice(part.firstGroup(), part.groups());
    return workers.sumTiles(
        field,
        part.groups(),
        lanes,
        () -> {
          Tile weights = new Tile(field);
          Tile cells = new Tile(field);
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
    Column values = Column.allocate(field, groupWeights.length());
    for (Part part : parts) {
      workers.forEachTile(
          part.groups(),
          () -> {
            Tile sum = new Tile(field);
            Tile cells = new Tile(field);
            return first -> {
              sum.fill(field.zero(), Tile.length(first, part.groups()));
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
    groupWeights = Column.allocate(field, 0);
  }
}
