package org.shardspark.internal.gpu.derive;

import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;
import static org.shardspark.internal.backend.derive.GlobalTable.POINT;
import static org.shardspark.internal.backend.derive.GlobalTable.SUM_AFTER;
import static org.shardspark.internal.backend.derive.GlobalTable.SUM_BEFORE;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Fp;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/** Fills the Global chip once its rows have their messages. */
record GlobalRows(Gpu gpu, GpuMatrix stacked, GlobalTable table) {
  static final String MODULE = "global_chip";

  @Mirrors("global_chip::THREADS")
  static final int THREADS = 128;

  private static final Kernel<FindPoints> FIND =
      new Kernel<>(MODULE, "find_points", FindPoints.class);
  private static final Kernel<StorePermutations> PERMUTE =
      new Kernel<>(MODULE, "store_permutations", StorePermutations.class);
  private static final Kernel<AddPairs> ADD = new Kernel<>(MODULE, "add_pairs", AddPairs.class);
  private static final Kernel<SpreadSums> SPREAD =
      new Kernel<>(MODULE, "spread_sums", SpreadSums.class);
  private static final Kernel<LinkSums> LINK = new Kernel<>(MODULE, "link_sums", LinkSums.class);

  record Table(Pointer cells, int height, int messages) {}

  private record Coordinate(@Length(DEGREE) List<Fp> c) {}

  private record Point(Coordinate x, Coordinate y) {
    static Point of(List<Integer> canonical) {
      List<Fp> all = canonical.stream().map(value -> Fp.of(KOALA_BEAR, value)).toList();
      return new Point(
          new Coordinate(all.subList(0, DEGREE)), new Coordinate(all.subList(DEGREE, 2 * DEGREE)));
    }
  }

  private record FindPoints(Table table, Point filler) {}

  private record StorePermutations(Table table) {}

  private record AddPairs(Pointer points, int count, int height, Pointer pairs) {}

  private record SpreadSums(
      Pointer points, Pointer pairSums, int count, int height, Point origin, Pointer sums) {}

  private record LinkSums(Table table, Point origin, Pointer total) {}

  /** Returns the sum after the last message. */
  List<Integer> fill(int messages) {
    Table rows = new Table(column(0), table.height(), messages);
    Grid grid = Grid.covering(table.height(), THREADS);
    gpu.launch(FIND, grid, new FindPoints(rows, Point.of(table.filler())));
    gpu.launch(PERMUTE, grid, new StorePermutations(rows));
    scan(column(POINT), messages, column(SUM_AFTER), column(SUM_BEFORE));
    try (Buffer total = gpu.arena().allocate(2L * DEGREE * Integer.BYTES)) {
      gpu.launch(LINK, grid, new LinkSums(rows, Point.of(table.origin()), total));
      return Arrays.stream(gpu.readCells(total.address(), 2 * DEGREE)).boxed().toList();
    }
  }

  /**
   * sums[i] = origin + points[0] + … + points[i], from the same for pairs of points. All levels of
   * pairs together are fewer than the points, and lie from {@code spare} on.
   */
  private void scan(Pointer points, int count, Pointer sums, Pointer spare) {
    int pairs = count / 2;
    if (pairs > 0) {
      gpu.launch(
          ADD, Grid.covering(pairs, THREADS), new AddPairs(points, pairs, table.height(), spare));
      scan(spare, pairs, spare, spare.plus((long) pairs * Integer.BYTES));
    }
    gpu.launch(
        SPREAD,
        Grid.covering(count - pairs, THREADS),
        new SpreadSums(points, spare, count, table.height(), Point.of(table.origin()), sums));
  }

  private Pointer column(int column) {
    return stacked.pointer(table.cell(0, column));
  }
}
