package org.shardspark.internal.gpu.jit;

import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Driver;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.PtxCompiler;
import org.shardspark.internal.field.Field;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Completes frames with generated code and makes kernels of them, in the background. No proof waits
 * for it: until a kernel is ready, or if the driver cannot compile it, its code is interpreted.
 */
public final class KernelCompiler implements Resource {
  private static final Logger LOG = LoggerFactory.getLogger(KernelCompiler.class);
  private static final String MARKER = "// GENERATED";

  private final Context context;
  private final PtxCompiler driver;
  private final KernelCache cache;
  private final Queue<CompletableFuture<?>> orders = new ConcurrentLinkedQueue<>();
  private final AtomicInteger modules = new AtomicInteger();
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile boolean stopped;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
          new DaemonThreads("shardspark-kernel-compiler"));

  /** A process that exits while the driver compiles would crash in the driver. */
  private final Thread exitHook = new Thread(this::stop);

  public KernelCompiler(Context context, Path cacheFolder) {
    this.context = context;
    this.driver = new PtxCompiler(context);
    this.cache = new KernelCache(cacheFolder, context.card().name() + Driver.version());
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  /** The result is empty if the kernel could not be made. Its name is the frame's and the suffix. */
  public <A extends Record> CompletableFuture<Optional<Kernel<A>>> order(
      Kernel<A> frame, Field field, String suffix, Supplier<String> code) {
    CompletableFuture<Optional<Kernel<A>>> order =
        CompletableFuture.supplyAsync(
                () ->
                    stopped
                        ? Optional.<Kernel<A>>empty()
                        : Optional.of(compile(frame, field, suffix, code.get())),
                threads)
            .exceptionally(this::giveUp);
    orders.add(order);
    return order;
  }

  /** Waits for the kernels that have been ordered. */
  public void await() {
    orders.forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    stop();
    threads.shutdown();
    driver.close();
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      // The hook runs, and finds nothing to stop.
    }
  }

  private <A extends Record> Kernel<A> compile(
      Kernel<A> frame, Field field, String suffix, String code) {
    Kernel<A> kernel = frame.completed(modules.incrementAndGet(), suffix);
    String ptx =
        frame.in(field).frame().replace(frame.name(), kernel.name()).replace(MARKER, code);
    context.install(kernel.in(field), cache.get(ptx, driver::compile));
    return kernel;
  }

  private <T> Optional<T> giveUp(Throwable failure) {
    if (!warned.getAndSet(true)) {
      LOG.warn("Some constraints or rows stay interpreted, which is slower: {}", failure.getMessage());
    }
    return Optional.empty();
  }

  /** Drops what has not begun, and waits for the rest even if it is interrupted. */
  private void stop() {
    stopped = true;
    await();
  }
}
