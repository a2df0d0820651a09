package org.shardspark.internal.gpu.dft;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Fp;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/** Plans the passes of {@code dft.cu}. Every launch covers all columns. */
public record Dft(Gpu gpu, long twiddles) {

  private static final Kernel<Twiddles> TWIDDLES =
      new Kernel<>("dft", "dft_twiddles", Twiddles.class);
  private static final Kernel<Wrap> WRAP = new Kernel<>("dft", "dft_wrap", Wrap.class);
  private static final Kernel<Permute> PERMUTE = new Kernel<>("dft", "dft_permute", Permute.class);
  private static final Kernel<RunPass> CONTIGUOUS =
      new Kernel<>("dft", "dft_contiguous", RunPass.class);
  private static final Kernel<RunPass> STRIDED = new Kernel<>("dft", "dft_strided", RunPass.class);
  private static final Map<Integer, Kernel<RunPass>> RADIX =
      Kernel.family("dft", "dft_radix_%s", List.of(0, 1, 2, 3, 4, 5), RunPass.class);

  @Mirrors("dft::TILE_THREADS")
  private static final int TILE_THREADS = 256;

  @Mirrors("dft::LOG_TILE")
  private static final int LOG_TILE = 13;

  @Mirrors("dft::STRIDED_STAGES")
  private static final int STRIDED_STAGES = 8;

  private static final int LOG_PER_TILE_THREAD = LOG_TILE - Bits.logCeiling(TILE_THREADS);

  private record Twiddles(Fp root, int bits, Pointer twiddles) {}

  private record Wrap(
      Pointer source,
      Pointer target,
      int logSourceHeight,
      int logHeight,
      int width,
      Fp shift,
      Fp step) {}

  private record Permute(
      Pointer source,
      Pointer target,
      int logHeight,
      int width,
      boolean negate,
      boolean reverse,
      Fp scale,
      Fp ratio) {}

  private record PassLayout(
      Pointer twiddles,
      Pointer source,
      Pointer target,
      int logSourceHeight,
      int logHeight,
      int logBlock,
      int firstRow) {}

  private record RunPass(PassLayout pass) {}

  private record Pass(Kernel<RunPass> kernel, int stages, int logCellsPerThread) {
    /** The first of the passes that do this many stages. */
    static Pass first(int stages) {
      int leading = stages < LOG_TILE ? stages : stages - LOG_TILE;
      if (stages == LOG_TILE) {
        return new Pass(CONTIGUOUS, LOG_TILE, LOG_PER_TILE_THREAD);
      }
      if (stages > LOG_TILE && leading >= STRIDED_STAGES) {
        return new Pass(STRIDED, STRIDED_STAGES, LOG_PER_TILE_THREAD);
      }
      int radix = Math.min(leading, RADIX.size() - 1);
      return new Pass(Objects.requireNonNull(RADIX.get(radix)), radix, radix);
    }
  }

  /** Row i of the result is scale·ratio^i times row i, negated and then reversed as asked. */
  private record Permutation(boolean negate, boolean reverse, int scale, int ratio) {
    static final Permutation REVERSAL = new Permutation(false, true, 1, 1);
  }

  /** The caller frees them. */
  public static long computeTwiddles(Context context, Channel channel) {
    Field field = channel.field();
    int bits = field.maxLogDomain() - 1;
    long twiddles = context.allocate((long) Integer.BYTES << bits);
    channel.launch(
        TWIDDLES,
        Grid.covering(1 << bits, Gpu.THREADS),
        new Twiddles(Fp.of(field, field.rootOfUnity(bits + 1)), bits, Pointer.at(twiddles)));
    return twiddles;
  }

  public GpuMatrix forward(GpuMatrix coefficients, int logBlowup, int shift, Order order) {
    if (order == Order.NATURAL) {
      try (GpuMatrix reversed = forward(coefficients, logBlowup, shift, Order.BIT_REVERSED)) {
        return permute(reversed, Permutation.REVERSAL);
      }
    }
    GpuMatrix target = allocateShare(coefficients, logBlowup, Share.WHOLE);
    if (shift == 1) {
      return transform(coefficients, target, 0, 0);
    }
    try (GpuMatrix shifted = gpu.allocateMatrix(coefficients.logHeight(), target.width())) {
      return transform(wrap(coefficients, shift, shifted), target, 0, 0);
    }
  }

  public GpuMatrix share(GpuMatrix coefficients, int logBlowup, Share share) {
    GpuMatrix target = allocateShare(coefficients, logBlowup, share);
    if (share.logCount() <= logBlowup) {
      return transform(coefficients, target, share.index() << target.logHeight(), 0);
    }
    int shift = share.cosetShift(gpu.field(), coefficients.logHeight() + logBlowup);
    return transform(wrap(coefficients, shift, target), target, 0, 0);
  }

  /**
   * The rows of a bit-reversed codeword from {@code coset} times the height on, of which only some
   * runs of 2^logRun need be right. The last pass is most of the work, and takes only their tiles.
   */
  GpuMatrix someRowsOfCoset(
      GpuMatrix coefficients, GpuMatrix target, int coset, int logRun, int[] runs) {
    int firstRow = coset << target.logHeight();
    if (target.logHeight() <= LOG_TILE || logRun > LOG_TILE) {
      return transform(coefficients, target, firstRow, 0);
    }
    transform(coefficients, target, firstRow, LOG_TILE);
    for (int tile :
        Arrays.stream(runs).map(run -> run >> (LOG_TILE - logRun)).distinct().toArray()) {
      run(
          Pass.first(LOG_TILE),
          target,
          target,
          LOG_TILE,
          firstRow,
          new Span(tile << LOG_TILE, 1 << LOG_TILE));
    }
    return target;
  }

  /** Coefficient i is shift^−i / n times entry −i of the forward transform. */
  public GpuMatrix inverse(GpuMatrix evaluations, int shift, Order order) {
    if (order == Order.BIT_REVERSED) {
      try (GpuMatrix natural = permute(evaluations, Permutation.REVERSAL)) {
        return inverse(natural, shift, Order.NATURAL);
      }
    }
    try (GpuMatrix transformed = forward(evaluations, 0, 1, Order.BIT_REVERSED)) {
      int scale = gpu.field().inverse(evaluations.height());
      return permute(transformed, new Permutation(true, true, scale, gpu.field().inverse(shift)));
    }
  }

  private GpuMatrix allocateShare(GpuMatrix coefficients, int logBlowup, Share share) {
    int logHeight =
        Objects.checkIndex(coefficients.logHeight() + logBlowup, gpu.field().maxLogDomain() + 1);
    return gpu.allocateMatrix(logHeight - share.logCount(), coefficients.width());
  }

  private GpuMatrix wrap(GpuMatrix source, int shift, GpuMatrix target) {
    gpu.launch(
        WRAP,
        Grid.covering(target.height(), Gpu.THREADS),
        new Wrap(
            source.buffer(),
            target.buffer(),
            source.logHeight(),
            target.logHeight(),
            target.width(),
            Fp.of(gpu.field(), shift),
            Fp.of(gpu.field(), gpu.field().power(shift, target.height()))));
    return target;
  }

  /**
   * Fills the target, which may be the coefficients, with a codeword's rows from {@code firstRow},
   * but for the last {@code omitted} stages.
   */
  private GpuMatrix transform(GpuMatrix coefficients, GpuMatrix target, int firstRow, int omitted) {
    GpuMatrix source = coefficients;
    int stagesLeft = coefficients.logHeight();
    do {
      Pass pass = Pass.first(stagesLeft);
      run(pass, source, target, stagesLeft, firstRow, new Span(0, target.height()));
      stagesLeft -= pass.stages();
      source = target;
    } while (stagesLeft > omitted);
    return target;
  }

  private void run(
      Pass pass, GpuMatrix source, GpuMatrix target, int logBlock, int firstRow, Span rows) {
    Grid grid = Grid.covering(rows.length() >> pass.logCellsPerThread(), TILE_THREADS);
    for (int column = 0; column < target.width(); column += Grid.MAX_BLOCKS_Y) {
      gpu.launch(
          pass.kernel(),
          grid.withBlocksY(Math.min(target.width() - column, Grid.MAX_BLOCKS_Y)),
          new RunPass(
              new PassLayout(
                  Pointer.at(twiddles),
                  source.pointer(((long) column << source.logHeight()) + rows.start()),
                  target.pointer(((long) column << target.logHeight()) + rows.start()),
                  source.logHeight(),
                  target.logHeight(),
                  logBlock,
                  firstRow + rows.start())));
    }
  }

  private GpuMatrix permute(GpuMatrix source, Permutation permutation) {
    GpuMatrix target = gpu.allocateMatrix(source.logHeight(), source.width());
    gpu.launch(
        PERMUTE,
        Grid.covering(source.height(), Gpu.THREADS),
        new Permute(
            source.buffer(),
            target.buffer(),
            source.logHeight(),
            source.width(),
            permutation.negate(),
            permutation.reverse(),
            Fp.of(gpu.field(), permutation.scale()),
            Fp.of(gpu.field(), permutation.ratio())));
    return target;
  }
}
