package org.shardspark.internal.gpu.jit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Driver;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.PtxCompiler;
import org.shardspark.internal.failure.DeviceException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Completes frames with generated code and makes kernels of them, in the background. No proof waits
 * for it: until a kernel is ready, or if the driver cannot compile it, its code is interpreted.
 */
public final class KernelCompiler implements Resource {
  private static final Logger LOG = LoggerFactory.getLogger(KernelCompiler.class);

  private final Context context;
  private final String folder;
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
    this.folder = "sm_" + context.card().computeMajor() + context.card().computeMinor() + "/";
    this.driver = new PtxCompiler(context);
    this.cache = new KernelCache(cacheFolder, context.card().name() + Driver.version());
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  /** Loads what {@code ship-kernels} has compiled under this name, if it suits the card. */
  public <A extends Record> Optional<Kernel<A>> shipped(String name, KernelSource<A> source) {
    try (InputStream image = KernelCompiler.class.getResourceAsStream(folder + name + ".cubin")) {
      return image == null ? Optional.empty() : Optional.of(install(source, image.readAllBytes()));
    } catch (IOException | DeviceException e) {
      LOG.info("The jar's kernel {} cannot be used: {}", name, e.getMessage());
      return Optional.empty();
    }
  }

  /** The result is empty if the kernel could not be made. */
  public <A extends Record> CompletableFuture<Optional<Kernel<A>>> order(KernelSource<A> source) {
    CompletableFuture<Optional<Kernel<A>>> order =
        CompletableFuture.supplyAsync(
                () ->
                    stopped
                        ? Optional.<Kernel<A>>empty()
                        : Optional.of(install(source, cache.get(source.ptx(), driver::compile))),
                threads)
            .exceptionally(this::giveUp);
    orders.add(order);
    return order;
  }

  /** The same, and once the kernel is made, {@link #hasCompiled} knows its name in any process. */
  public <A extends Record> CompletableFuture<Optional<Kernel<A>>> orderAndNote(
      String name, KernelSource<A> source) {
    CompletableFuture<Optional<Kernel<A>>> order = order(source);
    orders.add(order.thenAccept(kernel -> kernel.ifPresent(made -> cache.note(name))));
    return order;
  }

  /** Only a hint that an order will be quick, since a kernel is found by its code. */
  public boolean hasCompiled(String name) {
    return cache.hasNote(name);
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

  private <A extends Record> Kernel<A> install(KernelSource<A> source, byte[] image) {
    Kernel<A> kernel = source.frame().completed(modules.incrementAndGet(), source.suffix());
    context.install(kernel.in(source.field()), image);
    return kernel;
  }

  private <T> Optional<T> giveUp(Throwable failure) {
    if (!warned.getAndSet(true)) {
      LOG.warn(
          "Some constraints or rows stay interpreted, which is slower: {}", failure.getMessage());
    }
    return Optional.empty();
  }

  /** Drops what has not begun, and waits for the rest even if it is interrupted. */
  private void stop() {
    stopped = true;
    await();
  }
}
