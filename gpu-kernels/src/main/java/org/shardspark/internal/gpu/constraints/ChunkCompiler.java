package org.shardspark.internal.gpu.constraints;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.jit.KernelCompiler;
import org.shardspark.internal.gpu.jit.KernelSource;
import org.shardspark.internal.ptx.ChunkPtx;
import org.shardspark.internal.ptx.ChunkShape;
import org.shardspark.internal.ptx.Reading;

/** Chooses the shapes of chunks that are worth a kernel, and finds or orders each once. */
public final class ChunkCompiler {
  /**
   * In instructions times pairs or rows. The interpreter does less than this in the time of a
   * launch.
   */
  public static final long WORTH_A_LAUNCH = 1 << 21;

  private static final Kernel<RunCompiled> FRAME =
      new Kernel<>("zerocheck_compiled", "run_compiled", RunCompiled.class);

  /** The driver's time grows faster than the code. */
  private static final int MAX_INSTRUCTIONS = 4096;

  /**
   * However few the pairs, a round lasts as long as its longest interpreted chunk, at about 0.13 µs
   * an instruction. From this length on, a launch is quicker.
   */
  private static final int LONG_CHUNK = 600;

  /**
   * More live values do not fit a thread's registers, and the driver takes minutes over a thousand.
   * Closing waits for it. No chunk of SP1's has more.
   */
  private static final int MAX_REGISTERS = 128;

  public record RunCompiled(ChunkRound round, int chunkCount) {}

  /** All that a kernel's code depends on. */
  public record Variant(Field field, ChunkShape shape, Reading reading, int points) {
    /** The same in every process of one build, and much quicker to make than the code. */
    public String name() {
      return field + "-" + reading + "-" + points + "-" + shape.digest();
    }

    public KernelSource<RunCompiled> source() {
      String suffix = "_" + reading.name().toLowerCase(Locale.ROOT);
      return new KernelSource<>(
          FRAME, field, suffix, () -> ChunkPtx.of(field, shape, reading, points));
    }
  }

  private final KernelCompiler compiler;
  private final long leastWork;
  private final Map<Variant, CompletableFuture<Optional<Kernel<RunCompiled>>>> kernels =
      new ConcurrentHashMap<>();

  public ChunkCompiler(KernelCompiler compiler, long leastWork) {
    this.compiler = compiler;
    this.leastWork = leastWork;
  }

  /** The kernel for this many items, if it is ready. Asking for one that is worth it orders it. */
  public Optional<Kernel<RunCompiled>> kernel(
      Field field, ChunkShape shape, int registers, Reading reading, int points, long items) {
    int length = shape.instructions();
    boolean tooLarge = length > MAX_INSTRUCTIONS || registers > MAX_REGISTERS;
    if (tooLarge || (length < LONG_CHUNK && items * length < leastWork)) {
      return Optional.empty();
    }
    return kernels
        .computeIfAbsent(new Variant(field, shape, reading, points), this::order)
        .getNow(Optional.empty());
  }

  private CompletableFuture<Optional<Kernel<RunCompiled>>> order(Variant variant) {
    return compiler
        .shipped(variant.name(), variant.source())
        .map(kernel -> CompletableFuture.completedFuture(Optional.of(kernel)))
        .orElseGet(() -> compiler.order(variant.source()));
  }
}
