package org.shardspark.internal.executor;

import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.report.Waits;

/** An open back end, and the queues that limit how many shards it holds and proves at once. */
final class Device implements Resource {
  /**
   * Tasks with equal keys share a device.
   *
   * @param ordinal the card, or none for the CPU
   * @param copy tells devices on one card apart
   */
  record Key(Optional<Integer> ordinal, Settings settings, int copy) {
    static Key of(DeviceChoice choice, Settings settings) {
      return new Key(choice.gpu().map(GpuInfo::ordinal), settings, 0);
    }

    Key nextCopy() {
      return new Key(ordinal, settings, copy + 1);
    }
  }

  private final Backend backend;
  private final Semaphore shards;
  private final Semaphore proofs;

  private Device(Backend backend, int shards, int proofs) {
    this.backend = backend;
    this.shards = new Semaphore(shards, true);
    this.proofs = new Semaphore(proofs, true);
  }

  static Device open(Key key) {
    Settings settings = key.settings();
    UnaryOperator<Backend> wrapper = wrapper(settings.backendWrapper());
    Backend backend = wrapper.apply(Backends.open(key.ordinal(), settings, null));
    return key.ordinal().isPresent()
        ? new Device(backend, settings.tasksPerGpu(), settings.proofsPerGpu())
        : new Device(backend, 1, 1);
  }

  Backend backend() {
    return backend;
  }

  /** Waits until one more shard may be held in host memory, for as long as the result is open. */
  Resource admitShard() {
    Waits.permit(shards);
    return shards::release;
  }

  /**
   * Waits for a turn to prove, which lasts until the result is closed. Proofs that all ran at once
   * would all end at once, and leave the card idle while their successors were read.
   */
  Resource takeTurn() {
    Waits.permit(proofs);
    return proofs::release;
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
      return Class.forName(className, true, Thread.currentThread().getContextClassLoader())
          .asSubclass(UnaryOperator.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new BadInputException(
          "%s names %s, which cannot be created.".formatted(Settings.BACKEND_WRAPPER, className),
          e);
    }
  }
}
