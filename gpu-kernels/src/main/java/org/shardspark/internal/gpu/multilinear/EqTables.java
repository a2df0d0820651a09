package org.shardspark.internal.gpu.multilinear;

import java.util.List;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.multilinear.Point;

/** The start of the table eq(point, ·), and the same for the point without its last coordinates. */
public final class EqTables implements Resource {
  private static final Kernel<Fill> EQ_TABLES =
      new Kernel<>("multilinear", "eq_tables", Fill.class);

  @SuppressWarnings("UnusedVariable") // Error Prone misses its use in the annotation below.
  private static final int MAX_DIMENSION = 32;

  @Mirrors("1 << multilinear::LOG_THREADS")
  private static final int THREADS = 256;

  @Mirrors("multilinear::ENTRIES_PER_THREAD")
  private static final int ENTRIES_PER_THREAD = 16;

  private record Coordinates(@Length(MAX_DIMENSION) List<Ext> coordinates) {}

  private record Fill(Coordinates point, int dimension, int step, int capacity, Pointer tables) {}

  private final Buffer buffer;
  private final int capacity;

  /** Each table lacks {@code step} more coordinates than the one before. */
  private EqTables(Gpu gpu, Point point, int entries, int step, int tables) {
    this.capacity = 1 << Bits.logCeiling(entries);
    this.buffer = gpu.allocateExts(start(tables));
    gpu.launch(
        EQ_TABLES,
        Grid.covering(capacity, ENTRIES_PER_THREAD * THREADS)
            .withBlocksY(tables)
            .withThreads(THREADS),
        new Fill(new Coordinates(point.coordinates()), point.dimension(), step, capacity, buffer));
  }

  public static EqTables of(Gpu gpu, Point point, int entries) {
    return new EqTables(gpu, point, entries, 1, 1);
  }

  /** For each round of a sumcheck weighted by eq(point, ·), the weights of its pairs. */
  public static EqTables ofRounds(Gpu gpu, Point point, int firstPairs) {
    return new EqTables(gpu, point.withoutLast(1), firstPairs, 1, point.dimension());
  }

  /** The same for every two rounds, and the weights of four neighbours. */
  public static EqTables ofSquares(Gpu gpu, Point point, int firstSquares) {
    Point rest = point.withoutLast(Math.min(2, point.dimension()));
    return new EqTables(gpu, rest, firstSquares, 2, Bits.shiftCeiling(point.dimension(), 1));
  }

  public Pointer table(int index) {
    return buffer.plus(start(index) * Words.EXT_BYTES);
  }

  @Override
  public void close() {
    buffer.close();
  }

  private long start(int table) {
    return 2L * capacity - ((2L * capacity) >> table) + table;
  }
}
