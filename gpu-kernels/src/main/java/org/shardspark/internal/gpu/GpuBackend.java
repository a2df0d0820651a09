package org.shardspark.internal.gpu;

import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.KernelListener;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Arena;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.CardShare;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.HostPages;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.SlabPool;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.dft.Dft;
import org.shardspark.internal.gpu.jit.KernelCompiler;
import org.shardspark.internal.gpu.merkle.Poseidon2Constants;
import org.shardspark.internal.gpu.rows.RowFiller;
import org.shardspark.internal.hash.Poseidon2;

/** Proves on one card. Proofs that fit its memory together run at once, each on its own queue. */
public final class GpuBackend implements Backend {
  /** The context, the twiddles and the kernels, and then their local memory: 1,280 MiB in all. */
  private static final long DRIVER_BYTES = (496L << 20) + Context.LOCAL_BYTES;

  /** The part of that which the driver takes only when kernels first run. */
  private static final long RESERVED_BYTES = 512L << 20;

  /** With less, not even a program's key fits. */
  public static final long LEAST_BYTES = DRIVER_BYTES + (256L << 20);

  /** A compressed run has a dozen keys, and those that are idle get a quarter of the room. */
  private static final int WHOLE_KEYS_THAT_FIT = 48;

  /** What the card holds for a field once it has been used. */
  private record Prepared(long twiddles, Deque<Channel> idleChannels) {}

  private final Context context;
  private final @Nullable KernelListener listener;
  private final String name;
  private final SlabPool slabs;
  private final HostBufferPool hostBuffers;
  private final Map<Field, Prepared> prepared = new ConcurrentHashMap<>();
  private final ChipPrograms programs;
  private final KernelCompiler compiler;
  private final ChunkCompiler chunks;
  private final RowFiller filler;

  private final AtomicBoolean closed = new AtomicBoolean();

  private GpuBackend(
      Context context, GpuOptions options, long leastCompiledWork, long leastCompiledRows) {
    this.context = context;
    this.listener = options.listener();
    this.name = context.card().name();
    long budget =
        Math.min(context.card().memoryBytes(), options.memoryBytes().orElse(Long.MAX_VALUE));
    this.slabs = new SlabPool(slabSource(context), budget - DRIVER_BYTES);
    this.hostBuffers = new HostBufferPool(context);
    this.programs = new ChipPrograms();
    this.compiler = new KernelCompiler(context, options.kernelCache());
    this.chunks = new ChunkCompiler(compiler, leastCompiledWork);
    this.filler = new RowFiller(compiler, leastCompiledRows);
  }

  public static GpuBackend open(GpuOptions options) {
    return open(options, ChunkCompiler.WORTH_A_LAUNCH, RowFiller.WORTH_COMPILING);
  }

  static GpuBackend open(GpuOptions options, long leastCompiledWork, long leastCompiledRows) {
    Context context = new Context(new Card(options.ordinal()));
    try {
      return new GpuBackend(context, options, leastCompiledWork, leastCompiledRows);
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
  }

  @Override
  public String describe() {
    return name;
  }

  @Override
  public long usedBytes() {
    return context.card().memoryBytes() - context.freeBytes();
  }

  @Override
  public long room() {
    return slabs.room();
  }

  /**
   * Waits until the constraints and rows of the proofs so far are compiled, where that is worth
   * while.
   */
  public void awaitKernels() {
    chunks.orderDeferred();
    compiler.await();
  }

  @Override
  public HostBuffer allocateHost(int bytes) {
    return hostBuffers.lend(bytes);
  }

  /**
   * Off the heap, since several tasks hold some at once and a card's executor may have a small one.
   */
  @Override
  public HostBuffer allocateScratch(int bytes) {
    return HostPages.map(bytes).map(HostBuffer.class::cast).orElseGet(() -> allocateHost(bytes));
  }

  @Override
  public Workspace open(Field field, Footprint footprint) {
    return open(field, footprint, false);
  }

  @Override
  public boolean prefersLeanKey(long bytes) {
    return bytes > slabs.capacity() / WHOLE_KEYS_THAT_FIT;
  }

  @Override
  public Workspace openResident(Field field, long bytes) {
    return open(field, Footprint.of(bytes), true);
  }

  /** With a new queue on a stream of its own. */
  public CardShare share() {
    return new CardShare(context, new Queue(context, listener), slabs);
  }

  /** With a new queue on the caller's stream, which belongs to the card's primary context. */
  public CardShare share(long cudaStream) {
    return new CardShare(context, new Queue(context, OptionalLong.of(cudaStream), listener), slabs);
  }

  /** Its workspaces, shared queues and host buffers must be closed first. */
  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      compiler.close();
      for (Prepared field : prepared.values()) {
        field.idleChannels().forEach(Channel::close);
        context.free(field.twiddles());
      }
      hostBuffers.close();
      slabs.close();

      context.close();
    }
  }

  private Workspace open(Field field, Footprint footprint, boolean resident) {
    Prepared ready = prepared.computeIfAbsent(field, this::prepare);
    SlabPool.Slab slab = slabs.acquire(footprint, resident);
    try {
      Channel channel =
          Objects.requireNonNullElseGet(
              ready.idleChannels().poll(), () -> new Channel(context, field, listener));
      Gpu gpu = new Gpu(context, channel, Arena.of(slab, channel.queue()));
      boolean lean = slab.bytes() < footprint.bytes();
      Dft dft = new Dft(gpu, ready.twiddles());
      Resource running = resident ? () -> {} : context.countProof();
      return new GpuWorkspace(
          gpu,
          dft,
          programs,
          chunks,
          filler,
          lean,
          () -> {
            try (running) {
              release(slab, gpu, ready);
            }
          });
    } catch (RuntimeException e) {
      slabs.release(slab);
      throw e;
    }
  }

  private void release(SlabPool.Slab slab, Gpu gpu, Prepared ready) {
    Channel channel = gpu.channel();
    try {
      gpu.arena().close();
      channel.reset();
      ready.idleChannels().push(channel);
    } catch (DeviceException e) {
      // The work that broke the channel has reported it, and the next would find a lost device.
      channel.close();
    } finally {
      slabs.release(slab);
    }
  }

  private Prepared prepare(Field field) {
    // The card waits for the transcript, which has some 5,000 permutations in a row.
    new DaemonThreads("shardspark-warm-up").newThread(Poseidon2.of(field)::warmUp).start();
    Channel first = new Channel(context, field, listener);
    try {
      Poseidon2Constants.install(first);
      long twiddles = Dft.computeTwiddles(context, first);
      first.queue().finish();
      return new Prepared(twiddles, new ConcurrentLinkedDeque<>(List.of(first)));
    } catch (RuntimeException e) {
      first.close();
      throw e;
    }
  }

  private static SlabPool.Source slabSource(Context context) {
    return new SlabPool.Source() {
      @Override
      public long allocate(long bytes) {
        long free = context.freeBytes() - RESERVED_BYTES;
        if (bytes > free) {
          throw DeviceException.outOfMemory(
              "The work needs %d MiB of GPU memory, and %d MiB is free."
                  .formatted(bytes >> 20, Math.max(0, free) >> 20));
        }
        return context.allocate(bytes);
      }

      @Override
      public void free(long address) {
        context.free(address);
      }
    };
  }
}
