package org.shardspark.internal.device;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.pool.Pool;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.ShardProver;

/**
 * The provers of one device, by the digests of their machine and key or by their kind of node. Each
 * holds its key on the device. An idle one goes when the idle keys take over a quarter of the room,
 * or when its room lets all proofs run at once and at full speed. On a smaller device, it goes only
 * when a lean proof needs the room.
 */
public final class Provers {
  private static final int ROOM_FOR_EACH_IDLE_BYTE = 4;

  private interface Opener {
    ShardProver open(Backend device, IntFunction<ByteBuffer> allocate);
  }

  private record Open(ShardProver prover, long keyBytes) {}

  private final Backend backend;
  private final long wholeRoom;
  private final int proofsAtOnce;
  private final Pool<Object, Open> pool;

  Provers(Backend backend, int proofsAtOnce) {
    this.backend = backend;
    this.wholeRoom = backend.room();
    this.proofsAtOnce = proofsAtOnce;
    this.pool =
        new Pool<>(
            wholeRoom / ROOM_FOR_EACH_IDLE_BYTE,
            new Pool.Keeper<>() {
              @Override
              public long bytes(Open open) {
                return open.keyBytes();
              }

              @Override
              public void close(Open open) {
                open.prover().close();
              }
            });
  }

  /** Returns at once. {@code setup} is asked for only if the prover must be opened. */
  public Lease<ShardProver> lease(SetupDigests digests, Supplier<Setup> setup) {
    return share(
        digests,
        (device, allocate) -> {
          Setup ready = setup.get();
          return ready.keyedMachine().openProver(device, ready.preprocessed().read(allocate));
        });
  }

  /** The same for a recursion program. */
  public Lease<ShardProver> lease(NodeKind kind, NodeProgram program) {
    return share(kind, (device, allocate) -> program.openProver(kind, device, allocate));
  }

  public void closeIdle() {
    pool.closeIdle();
  }

  /** A prover may still be opening for a task that was killed, and needs its back end till then. */
  void closeThen(Runnable action) {
    pool.closeIdle();
    pool.afterClosings(action);
  }

  private Lease<ShardProver> share(Object key, Opener opener) {
    return pool.share(key, () -> open(opener)).map(Open::prover);
  }

  private Open open(Opener opener) {
    Tenancy tenancy = new Tenancy();
    try (HostTrace memory = new HostTrace(backend, false)) {
      return new Open(opener.open(tenancy, memory.reserving(0)), tenancy.keyBytes);
    }
  }

  /** The back end as one prover sees it. */
  private final class Tenancy implements Backend {
    private long keyBytes;

    @Override
    public String describe() {
      return backend.describe();
    }

    @Override
    public long room() {
      return backend.room();
    }

    @Override
    public HostBuffer allocateHost(int bytes) {
      return backend.allocateHost(bytes);
    }

    @Override
    public Workspace open(Field field, Footprint footprint) {
      long least = backend.leastBytes(footprint);
      boolean allFitWhole = footprint.bytes() <= (wholeRoom - keyBytes) / proofsAtOnce;
      return withRoom(
          allFitWhole ? proofsAtOnce * footprint.bytes() : least,
          least,
          () -> backend.open(field, footprint));
    }

    @Override
    public boolean prefersLeanKey(long bytes) {
      return backend.prefersLeanKey(bytes);
    }

    @Override
    public Workspace openResident(Field field, long bytes) {
      Workspace key = withRoom(bytes, bytes, () -> backend.openResident(field, bytes));
      keyBytes += bytes;
      return key;
    }

    private Workspace withRoom(long wanted, long least, Supplier<Workspace> opener) {
      pool.closeIdleUntil(() -> room() >= wanted);
      try {
        return opener.get();
      } catch (DeviceException e) {
        if (!e.isOverBudget() || least > wholeRoom - keyBytes) {
          throw e;
        }
        throw DeviceException.outOfMemory("Other programs' keys have the room. " + e.getMessage());
      }
    }

    /** The device closes the back end. */
    @Override
    public void close() {}
  }
}
