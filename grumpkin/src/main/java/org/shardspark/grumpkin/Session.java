package org.shardspark.grumpkin;

import static org.shardspark.grumpkin.Rules.require;
import static org.shardspark.grumpkin.Rules.requireWithin;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.shardspark.internal.api.PublicFailures;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.tree.TreeBuilder;
import org.shardspark.internal.report.Words;

/** An open engine and its buffers. One lock keeps a buffer from being freed under a call. */
public final class Session {
  final Engine engine;
  final TreeBuilder trees;

  private final Resource card;
  private final boolean blocking;
  private final Map<Storage, Engine.Allocation> allocations = new HashMap<>();
  private boolean closed;

  Session(Engine engine, Resource card, boolean blocking) {
    this.engine = engine;
    this.trees = new TreeBuilder(engine);
    this.card = card;
    this.blocking = blocking;
  }

  synchronized <T> T get(Function<Call, T> work) {
    require(!closed, "This Grumpkin is closed.");
    return PublicFailures.translating(
        () -> {
          Operands operands = new Operands(this);
          T result = work.apply(new Call(this, operands));
          if (blocking) {
            finish();
          }
          operands.written();
          return result;
        });
  }

  void run(Consumer<Call> work) {
    Call unused =
        get(
            call -> {
              work.accept(call);
              return call;
            });
  }

  void finish() {
    engine.finish();
    trees.close();
  }

  DeviceBuffer allocate(Layout layout, long count) {
    requireWithin("A buffer's count", count, 0, Buffer.MAX_COUNT);
    long bytes = count * layout.bytes();
    if (bytes > engine.room()) {
      throw DeviceException.outOfMemory(
          "A buffer of %s does not fit the %s that are left. Close others, or work in pieces."
              .formatted(Words.bytes(bytes), Words.bytes(engine.room())));
    }
    Engine.Allocation allocation = engine.allocate(bytes);
    Storage storage = Storage.of(allocation.memory(), this);
    allocations.put(storage, allocation);
    return new DeviceBuffer(this, storage, layout);
  }

  @SuppressWarnings("ReferenceEquality")
  void requireUsable(String role, Storage storage) {
    if (storage.owner != null) {
      require(storage.owner == this, "The buffer '%s' belongs to another Grumpkin.", role);
      require(allocations.containsKey(storage), "The buffer '%s' is closed.", role);
    }
  }

  synchronized long addressOf(DeviceBuffer buffer) {
    require(allocations.containsKey(buffer.storage), "The buffer is closed.");
    require(buffer.memory() instanceof Memory.Device, "A buffer on the CPU has no device pointer.");
    buffer.storage.expose();
    return buffer.storage.start();
  }

  synchronized void free(Storage storage) {
    Optional.ofNullable(allocations.remove(storage)).ifPresent(Engine.Allocation::close);
  }

  synchronized void close() {
    if (!closed) {
      closed = true;
      try (card;
          engine;
          trees) {
        allocations.values().forEach(Engine.Allocation::close);
        allocations.clear();
      }
    }
  }
}
