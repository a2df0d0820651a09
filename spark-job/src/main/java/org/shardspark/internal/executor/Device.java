package org.shardspark.internal.executor;

import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.gpu.GpuBackend;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.gpu.GpuOptions;

/** An open back end, and the turns that limit how many shards wait for it in memory. */
final class Device implements Resource {
  /**
   * Tasks with equal keys share a device.
   *
   * @param ordinal the card, or none for the CPU
   */
  record Key(Optional<Integer> ordinal, Settings settings) {
    static Key of(DeviceChoice choice, Settings settings) {
      return new Key(choice.gpu().map(GpuInfo::ordinal), settings);
    }
  }

  private final Backend backend;
  private final Semaphore turns;

  private Device(Backend backend, int turns) {
    this.backend = backend;
    this.turns = new Semaphore(turns, true);
  }

  static Device open(Key key) {
    Settings settings = key.settings();
    UnaryOperator<Backend> wrapper = wrapper(settings.backendWrapper());
    if (key.ordinal().isPresent()) {
      return new Device(wrapper.apply(gpu(key.ordinal().get(), settings)), settings.tasksPerGpu());
    }
    int threads =
        settings.cpuThreads() > 0
            ? settings.cpuThreads()
            : Runtime.getRuntime().availableProcessors();
    return new Device(wrapper.apply(new CpuBackend(threads)), 1);
  }

  Backend backend() {
    return backend;
  }

  /** Waits for a turn, which lasts until the result is closed. */
  Resource takeTurn() {
    return Waits.permit(turns);
  }

  @Override
  public void close() {
    backend.close();
  }

  private static Backend gpu(int ordinal, Settings settings) {
    long bytes = settings.gpuMemoryBytes();
    return GpuBackend.open(
        new GpuOptions(
            ordinal,
            bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty(),
            kernelCache(settings)));
  }

  private static Path kernelCache(Settings settings) {
    if (settings.kernelCache() != null) {
      return Path.of(settings.kernelCache());
    }
    String caches =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    return Path.of(caches, "shardspark", "kernels");
  }

  @SuppressWarnings("unchecked")
  private static UnaryOperator<Backend> wrapper(@Nullable String className) {
    if (className == null) {
      return UnaryOperator.identity();
    }
    try {
      return (UnaryOperator<Backend>)
          Class.forName(className, true, Thread.currentThread().getContextClassLoader())
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new BadInputException(
          "%s names %s, which cannot be created.".formatted(Settings.BACKEND_WRAPPER, className),
          e);
    }
  }
}
