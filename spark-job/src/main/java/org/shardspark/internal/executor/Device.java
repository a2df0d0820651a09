package org.shardspark.internal.executor;

import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.gpu.GpuInfo;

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
    Backend backend = wrapper.apply(Backends.open(key.ordinal(), settings, null));
    return new Device(backend, key.ordinal().isPresent() ? settings.tasksPerGpu() : 1);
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
