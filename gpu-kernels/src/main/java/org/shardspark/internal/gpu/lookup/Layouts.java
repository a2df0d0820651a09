package org.shardspark.internal.gpu.lookup;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;

/**
 * The layouts of some lookups' entries at each level. Level s is what s halvings leave, whether
 * they add fractions or bind a variable. Every lookup has a square at least, so where none has
 * more, their squares lie in the order of the lookups.
 */
final class Layouts implements Resource {
  private static final int LOG_CORNERS = Bits.logCeiling(LayerSource.CORNERS);
  private static final int SQUARES_OF_A_WARP = Grid.WARP / LayerSource.CORNERS;

  /** With fewer tiles than this, a layer would end with much of the card idle. */
  private static final int TILES_PER_MULTIPROCESSOR = 96;

  /** A tile's totals cost about one turn of its warp. */
  private static final int MAX_TURNS = 16;

  /** Neighbouring lookups with equally many entries at level 0. */
  record Run(int lookups, int entries) {
    int squares(int level) {
      return Math.max(1, Bits.shiftCeiling(entries, level + LOG_CORNERS));
    }
  }

  private record Totals(int squares, int tiles, int tileSquares) {}

  private final List<Run> runs;
  private final List<Totals> totals = new ArrayList<>();
  private final StructArray<LayerSource.Segment> segments;

  Layouts(Gpu gpu, List<Run> runs, int levels) {
    this.runs = runs;
    List<LayerSource.Segment> table = new ArrayList<>();
    int tiles = TILES_PER_MULTIPROCESSOR * gpu.context().multiprocessors();
    for (int level = 0; level < levels; level++) {
      totals.add(layOut(level, tiles, table));
    }
    this.segments = gpu.upload(LayerSource.Segment.class, table);
  }

  LayerSource.Layout at(int level) {
    Totals own = totals.get(level);
    return new LayerSource.Layout(
        segments.from(level * runs.size()),
        runs.size(),
        own.squares(),
        own.tiles(),
        own.tileSquares());
  }

  int lookups() {
    return runs.stream().mapToInt(Run::lookups).sum();
  }

  int mostSquaresOfALookup(int level) {
    return runs.stream().mapToInt(run -> run.squares(level)).max().orElse(0);
  }

  @Override
  public void close() {
    segments.close();
  }

  private Totals layOut(int level, int wantedTiles, List<LayerSource.Segment> table) {
    int all =
        Math.toIntExact(
            runs.stream().mapToLong(run -> (long) run.lookups() * run.squares(level)).sum());
    int tileSquares =
        SQUARES_OF_A_WARP * Math.min(MAX_TURNS, 1 + all / SQUARES_OF_A_WARP / wantedTiles);
    int tiles = 0;
    int squares = 0;
    int lookups = 0;
    for (Run run : runs) {
      int each = run.squares(level);
      table.add(new LayerSource.Segment(tiles, squares, lookups, run.lookups(), each));
      tiles += run.lookups() * ((each + tileSquares - 1) / tileSquares);
      squares += run.lookups() * each;
      lookups += run.lookups();
    }
    return new Totals(all, tiles, tileSquares);
  }
}
