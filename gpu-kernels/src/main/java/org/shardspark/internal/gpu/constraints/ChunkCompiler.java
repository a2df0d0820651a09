package org.shardspark.internal.gpu.constraints;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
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

  /**
   * The chips of curves have more distinct instructions than this, and each takes the driver
   * core-minutes. KeccakPermute, with 6,561, has the most of SP1's other chips.
   */
  private static final int COSTLY_INSTRUCTIONS = 10_000;

  /** In pairs or rows. It is over a hundred full shards of a curve's chip. */
  private static final long WORTH_A_COSTLY_KERNEL = 1 << 24;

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
  private final Map<Variant, Demand> demands = new ConcurrentHashMap<>();

  public ChunkCompiler(KernelCompiler compiler, long leastWork) {
    this.compiler = compiler;
    this.leastWork = leastWork;
  }

  /** A run with few shards of such a chip would end long before its kernels had paid. */
  public static boolean isCostly(ChipPrograms.Program program) {
    return program.distinctInstructions() > COSTLY_INSTRUCTIONS;
  }

  /**
   * The kernel for this many items, if it is ready. Asking for one that is worth it orders it. A
   * costly one must have been wanted for many items, unless this machine has compiled it before.
   */
  public Optional<Kernel<RunCompiled>> kernel(
      Variant variant, int registers, boolean costly, long items) {
    int length = variant.shape().instructions();
    boolean tooLarge = length > MAX_INSTRUCTIONS || registers > MAX_REGISTERS;
    if (tooLarge || (length < LONG_CHUNK && items * length < leastWork)) {
      return Optional.empty();
    }
    return demands.computeIfAbsent(variant, wanted -> new Demand(wanted, costly)).add(items);
  }

  /** Orders the costly kernels that have been asked for, too. */
  public void orderDeferred() {
    demands.values().forEach(demand -> demand.add(WORTH_A_COSTLY_KERNEL));
  }

  /** For one variant's kernel. */
  private final class Demand {
    private final Variant variant;
    private final boolean costly;
    private long itemsUntilOrder;
    private @Nullable CompletableFuture<Optional<Kernel<RunCompiled>>> order;

    Demand(Variant variant, boolean costly) {
      this.variant = variant;
      this.costly = costly;
      this.itemsUntilOrder =
          costly && !compiler.hasCompiled(variant.name()) ? WORTH_A_COSTLY_KERNEL : 0;
    }

    synchronized Optional<Kernel<RunCompiled>> add(long items) {
      itemsUntilOrder -= items;
      if (order == null && itemsUntilOrder <= 0) {
        order = order();
      }
      return order == null ? Optional.empty() : order.getNow(Optional.empty());
    }

    private CompletableFuture<Optional<Kernel<RunCompiled>>> order() {
      String name = variant.name();
      Optional<Kernel<RunCompiled>> shipped = compiler.shipped(name, variant.source());
      if (shipped.isPresent()) {
        return CompletableFuture.completedFuture(shipped);
      }
      return costly
          ? compiler.orderAndNote(name, variant.source())
          : compiler.order(variant.source());
    }
  }
}
