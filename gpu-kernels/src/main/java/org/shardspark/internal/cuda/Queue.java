package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamCreateWithPriority;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamQuery;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.BorrowedStream;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.KernelListener;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;

/** A CUDA stream: work that the card does in order. For one thread at a time. */
public final class Queue implements Resource {
  /** No kernel runs for anything like this long, even under a sanitizer. */
  private static final Duration DEADLINE = Duration.ofMinutes(5);

  /** A spinning wait asks the driver about faults once in this many turns. */
  private static final int SPINS_PER_QUERY = 1 << 10;

  /** Most rounds are shorter than the time that a sleeper takes to wake. */
  private static final long SPIN_NANOS = 1_000_000;

  /**
   * A longer wait then takes a tenth of a core, and ends about 50 µs late. That is free only while
   * another proof keeps the card busy.
   */
  private static final long NAP_NANOS = 50_000;

  /** The driver's list of launch options, then the size and the bytes of the parameters. */
  private static final int SIZE_OFFSET = 5 * Long.BYTES;

  private static final int PARAMETERS_OFFSET = 64;
  private static final int STAGING_OFFSET = PARAMETERS_OFFSET + 4096;
  private static final int STAGING_BYTES = 8 << 20;

  /** A stream's priority is higher the lower its number, and is 0 by default. */
  private static final int ABOVE_LOWEST = -1;

  /**
   * A launch of so many threads fills a card for a while. Other proofs' short launches would wait
   * for all its blocks to start, so it goes at the lowest priority.
   */
  private static final long BULK_THREADS = 1 << 20;

  record Hold(int cycles) {}

  static final Kernel<Hold> HOLD = new Kernel<>("stopwatch", "hold", Hold.class);

  /** About 60 µs. */
  private static final int HOLD_CYCLES = 100_000;

  private final Context context;
  private final @Nullable KernelListener listener;
  private final CUstream stream;
  private final boolean borrowed;
  private final SideStream side;
  private final PinnedMemory host;
  private final IntBuffer hostWords;
  private final Pointer launchOptions;
  private final List<Runnable> whenFinished = new ArrayList<>();

  /** Where launches go, while it is not for each to choose. */
  private @Nullable CUstream chosen;

  private int staged;
  private String lastKernel = "none";

  public Queue(Context context, @Nullable KernelListener listener) {
    this(context, OptionalLong.empty(), listener);
  }

  /** Given the handle of another's stream in this context, it uses that and leaves it open. */
  public Queue(Context context, OptionalLong handle, @Nullable KernelListener listener) {
    this.borrowed = handle.isPresent();
    this.stream = borrowed ? new BorrowedStream(handle.getAsLong()) : new CUstream();
    this.context = context;
    this.listener = listener;
    this.host = new PinnedMemory(context, STAGING_OFFSET + STAGING_BYTES);
    this.hostWords = host.bytes().asIntBuffer();
    this.launchOptions = Address.of(host.address());
    // CU_LAUNCH_PARAM_BUFFER_POINTER is 1, CU_LAUNCH_PARAM_BUFFER_SIZE is 2, and 0 ends the list.
    host.bytes()
        .asLongBuffer()
        .put(
            new long[] {1, host.address() + PARAMETERS_OFFSET, 2, host.address() + SIZE_OFFSET, 0});
    try {
      if (!borrowed) {
        Driver.check(
            cuStreamCreateWithPriority(stream, CUstream_flags.CU_STREAM_NON_BLOCKING, ABOVE_LOWEST),
            "Creating a stream");
      }
      this.side = new SideStream(stream);
    } catch (DeviceException e) {
      closeMain();
      throw e;
    }
  }

  /** A grid of no blocks does nothing. */
  public <A extends Record> void launch(Kernel<A> kernel, Grid grid, A parameters) {
    if (grid.blocksX() == 0) {
      return;
    }
    context.enter();
    if (listener != null) {
      time(listener, kernel, grid, parameters);
    } else if (chosen == null && grid.threads() >= BULK_THREADS && context.hasSeveralProofs()) {
      side.beside(on -> start(on, kernel, grid, parameters));
    } else {
      start(Objects.requireNonNullElse(chosen, stream), kernel, grid, parameters);
    }
  }

  /** Lets launches that do not depend on each other run at once. They do nothing but launch. */
  public void sideBySide(List<Runnable> launches) {
    if (launches.size() < 2) {
      launches.forEach(Runnable::run);
      return;
    }
    context.enter();
    side.beside(
        other -> {
          try {
            for (int i = 0; i < launches.size(); i++) {
              chosen = i % 2 == 0 ? stream : other;
              launches.get(i).run();
            }
          } finally {
            chosen = null;
          }
        });
  }

  public void fill(long address, long words, int value) {
    context.enter();
    check(cuMemsetD32Async(Address.of(address), value, words, stream), "Filling memory");
  }

  public void write(long address, Words contents) {
    write(address, contents.words());
  }

  public <T extends Record> void write(Symbol<T> symbol, T value) {
    write(context.address(symbol), StructType.of(symbol.type()).pack(List.of(value)));
  }

  /** Direct buffers are read in place, and must stay as they are until {@link #finish}. */
  public void write(long address, ByteBuffer contents) {
    if (contents.isDirect() && contents.hasRemaining()) {
      copyIn(address, Pointer.toBuffer(contents), contents.remaining());
      return;
    }
    for (int done = 0; done < contents.remaining(); ) {
      int piece = Math.min(contents.remaining() - done, STAGING_BYTES);
      int offset = stage(piece);
      host.bytes().put(offset, contents, contents.position() + done, piece);
      copyIn(address + done, Address.of(host.address() + offset), piece);
      done += piece;
    }
  }

  /** Within the card. */
  public void copy(long from, long to, long bytes) {
    context.enter();
    check(cuMemcpyDtoDAsync(Address.of(to), Address.of(from), bytes, stream), "Copying on the GPU");
  }

  /** Waits for the work so far. */
  public int[] read(long address, int count) {
    int[] words = new int[count];
    for (int done = 0; done < count; ) {
      int piece = Math.min(count - done, STAGING_BYTES / Integer.BYTES);
      int offset = fetch(address + (long) done * Integer.BYTES, piece * Integer.BYTES);
      hostWords.get(offset / Integer.BYTES, words, done, piece);
      done += piece;
    }
    return words;
  }

  /** The same, for what remains of a buffer. */
  public void read(long address, ByteBuffer target) {
    if (target.isDirect() && target.hasRemaining()) {
      copyOut(address, Pointer.toBuffer(target), target.remaining());
      return;
    }
    for (int done = 0; done < target.remaining(); ) {
      int piece = Math.min(target.remaining() - done, STAGING_BYTES);
      target.put(target.position() + done, host.bytes(), fetch(address + done, piece), piece);
      done += piece;
    }
  }

  public void finish() {
    long start = System.nanoTime();
    while (!isIdle(start)) {
      pause(start);
    }
    staged = 0;
    if (!whenFinished.isEmpty()) {
      List<Runnable> due = List.copyOf(whenFinished);
      whenFinished.clear();
      due.forEach(Runnable::run);
    }
  }

  /** Waits for something that a kernel writes to pinned memory, which is sooner than its end. */
  public void await(BooleanSupplier arrived) {
    long start = System.nanoTime();
    boolean isLong = false;
    for (int spins = 1; !arrived.getAsBoolean(); spins++) {
      if (spins % SPINS_PER_QUERY != 0 && !isLong) {
        Thread.onSpinWait();
      } else if (isIdle(start) && !arrived.getAsBoolean()) {
        throw new DeviceException("Kernel " + lastKernel + " left no result.", false, null);
      } else {
        isLong = pause(start);
      }
    }
  }

  @Override
  public void close() {
    context.enterIfAlive();
    side.close();
    closeMain();
  }

  private void closeMain() {
    if (!borrowed) {
      cuStreamDestroy(stream);
    }
    host.close();
  }

  Guards.Memory memory() {
    return new Guards.Memory() {
      @Override
      public void fill(long address, long words, int value) {
        Queue.this.fill(address, words, value);
      }

      @Override
      public void readLater(long address, int bytes, Consumer<ByteBuffer> reader) {
        int offset = stage(bytes);
        startCopyOut(address, Address.of(host.address() + offset), bytes);
        whenFinished.add(() -> reader.accept(host.bytes().slice(offset, bytes)));
      }

      @Override
      public long allocate(long bytes) {
        return context.allocate(bytes);
      }

      @Override
      public void freeLater(long address) {
        whenFinished.add(() -> context.free(address));
      }
    };
  }

  private <A extends Record> void time(
      KernelListener told, Kernel<A> kernel, Grid grid, A parameters) {
    // On an idle stream, the time would include the host's, from the first event to the launch.
    start(stream, HOLD.in(Field.KOALA_BEAR), Grid.of(1, 1), new Hold(HOLD_CYCLES));
    try (Stopwatch watch = new Stopwatch(stream)) {
      watch.time(() -> start(stream, kernel, grid, parameters));
      finish();
      told.ran(kernel.name(), watch.elapsed());
    }
  }

  private <A extends Record> void start(CUstream on, Kernel<A> kernel, Grid grid, A parameters) {
    StructType type = StructType.of(kernel.parameters());
    int[] words = new int[type.end() / Integer.BYTES];
    type.put(parameters, words, 0);
    host.bytes().putLong(SIZE_OFFSET, type.end());
    hostWords.put(PARAMETERS_OFFSET / Integer.BYTES, words);
    int result =
        cuLaunchKernel(
            context.function(kernel),
            grid.blocksX(),
            grid.blocksY(),
            1,
            grid.threadsX(),
            grid.threadsY(),
            1,
            0,
            on,
            null,
            launchOptions);
    lastKernel = kernel.name();
    check(result, "A launch");
  }

  void write(long address, IntBuffer words) {
    for (int done = 0; done < words.limit(); ) {
      int piece = Math.min(words.limit() - done, STAGING_BYTES / Integer.BYTES);
      int offset = stage(piece * Integer.BYTES);
      hostWords.put(offset / Integer.BYTES, words, done, piece);
      copyIn(
          address + (long) done * Integer.BYTES,
          Address.of(host.address() + offset),
          piece * Integer.BYTES);
      done += piece;
    }
  }

  private void copyIn(long address, Pointer source, int bytes) {
    context.enter();
    check(cuMemcpyHtoDAsync(Address.of(address), source, bytes, stream), "Copying to the GPU");
  }

  /** Returns where in pinned memory the bytes are. */
  private int fetch(long address, int bytes) {
    int offset = stage(bytes);
    copyOut(address, Address.of(host.address() + offset), bytes);
    return offset;
  }

  private void copyOut(long address, Pointer target, int bytes) {
    startCopyOut(address, target, bytes);
    finish();
  }

  private void startCopyOut(long address, Pointer target, int bytes) {
    context.enter();
    check(cuMemcpyDtoHAsync(target, Address.of(address), bytes, stream), "Copying from the GPU");
  }

  /** Room in pinned memory that no earlier copy still uses. */
  private int stage(int bytes) {
    if (staged + bytes > STAGING_BYTES) {
      finish();
    }
    int offset = STAGING_OFFSET + staged;
    staged += (int) Bits.roundUp(bytes, Integer.BYTES);
    return offset;
  }

  /** Returns whether it slept. Yielding instead would give a busy host's core away for a slice. */
  private boolean pause(long waitStart) {
    if (!context.hasSeveralProofs() || System.nanoTime() - waitStart < SPIN_NANOS) {
      Thread.onSpinWait();
      return false;
    }
    LockSupport.parkNanos(NAP_NANOS);
    return true;
  }

  private boolean isIdle(long waitStart) {
    context.enter();
    int result = cuStreamQuery(stream);
    if (result != CUresult.CUDA_ERROR_NOT_READY) {
      check(result, "Work on the GPU");
      return true;
    }
    if (System.nanoTime() - waitStart > DEADLINE.toNanos()) {
      throw new DeviceException(
          "The GPU has not answered for %d minutes, at or before kernel %s."
              .formatted(DEADLINE.toMinutes(), lastKernel),
          true,
          null);
    }
    return false;
  }

  private void check(int result, String action) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw Driver.failure(result, action + ", at or before kernel " + lastKernel + ",");
    }
  }
}
