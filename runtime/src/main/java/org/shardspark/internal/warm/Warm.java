package org.shardspark.internal.warm;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.ProgramFiles;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.device.Devices;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.pool.Pool;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.trace.PackedTrace;

/**
 * What one JVM keeps for later tasks and requests: devices with their provers, bridges, and what
 * was read or derived for a program. All of it is known by its contents, so a second request for a
 * program sets nothing up, wherever its files lie.
 */
public final class Warm {
  /** Each of the seven kinds of data may fill this much of the heap while it is idle. */
  private static final long DATA_BYTES = Runtime.getRuntime().maxMemory() / 32;

  /** A bridge takes no card, and little memory while it is idle. */
  private static final Executor WHEN_LONG_IDLE =
      CompletableFuture.delayedExecutor(10, TimeUnit.MINUTES);

  private static final int HOST_BYTES_FOR_EACH_IDLE_BYTE = 4;
  private static final int BYTES_A_LISTED_SHARD = 128;

  /** Even one that takes no heap keeps its file on the disk. */
  private static final int MAPPED_PROGRAMS = 64;

  private record IndexKey(URI folder, String digest) {}

  private record Sized<T>(T value, long bytes) {}

  private final Devices devices;
  private final Pool<SetupDigests, Setup> setups = new Pool<>(DATA_BYTES, Setup::heapBytes);
  private final Pool<SetupDigests, Sized<ShardChecker>> checkers =
      new Pool<>(DATA_BYTES, Sized::bytes);
  private final Pool<SetupDigests, Sized<Optional<Replayer>>> replayers =
      new Pool<>(DATA_BYTES, Sized::bytes);
  private final Pool<SetupDigests, Sized<Optional<Assembler>>> assemblers =
      new Pool<>(DATA_BYTES, Sized::bytes);
  private final Pool<BridgeKey, ProgramFiles> programs =
      new Pool<>(DATA_BYTES, fromBridges(ProgramFiles::bytes));
  private final Pool<NodeKind, Sized<NodeProgram>> nodePrograms =
      new Pool<>(DATA_BYTES, fromBridges(Sized::bytes));
  private final Pool<IndexKey, BatchIndex> indices =
      new Pool<>(DATA_BYTES, index -> (long) BYTES_A_LISTED_SHARD * index.shards().size());
  private final Pool<BridgeKey, Bridge> bridges =
      new Pool<>(
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
              / HOST_BYTES_FOR_EACH_IDLE_BYTE,
          new Pool.Keeper<>() {
            @Override
            public long bytes(Bridge bridge) {
              return bridge.residentBytes();
            }

            @Override
            public void close(Bridge bridge) {
              bridge.close();
            }

            @Override
            public boolean isSound(Bridge bridge) {
              return bridge.isReady();
            }

            @Override
            public boolean mayHang() {
              return true;
            }
          });

  public Warm(Devices devices) {
    this.devices = devices;
  }

  public Devices devices() {
    return devices;
  }

  /** Whatever folder it was parsed from, its preprocessed columns are read from {@code files}. */
  public Lease<Setup> setup(SetupDigests digests, FolderReader files) {
    return setups.share(digests, () -> new Setup(files, digests)).map(setup -> setup.in(files));
  }

  public Lease<ShardChecker> checker(SetupDigests digests, Supplier<Setup> setup) {
    return checkers.share(digests, () -> openChecker(setup.get())).map(Sized::value);
  }

  /** Empty if the machine has no row programs. */
  public Lease<Optional<Replayer>> replayer(Setup setup) {
    return replayers
        .share(
            setup.digests(),
            () ->
                derive(
                    setup,
                    columns -> setup.keyedMachine().replayer(setup.machineDigest(), columns)))
        .map(Sized::value);
  }

  /** Empty if the machine's bridge records no shards. */
  public Lease<Optional<Assembler>> assembler(Setup setup) {
    return assemblers
        .share(
            setup.digests(), () -> new Sized<>(setup.keyedMachine().assembler(), setup.heapBytes()))
        .map(Sized::value);
  }

  public Lease<NodeProgram> nodeProgram(
      NodeKind kind, Supplier<ByteBuffer> compiled, Function<ByteBuffer, NodeProgram> loader) {
    return nodePrograms
        .share(
            kind,
            () -> {
              ByteBuffer bytes = compiled.get();
              NodeProgram program = loader.apply(bytes);
              long onHeap = program.heapBytes() + (bytes.isDirect() ? 0 : bytes.capacity());
              return new Sized<>(program, DATA_BYTES / MAPPED_PROGRAMS + onHeap);
            })
        .map(Sized::value);
  }

  public Lease<ProgramFiles> programFiles(BridgeKey key, Supplier<ProgramFiles> opener) {
    return programs.share(key, opener);
  }

  public Lease<BatchIndex> batchIndex(URI folder, String digest, Supplier<BatchIndex> opener) {
    return indices.share(new IndexKey(folder, digest), opener);
  }

  /** A process that has loaded the program, for this holder alone. */
  public Lease<Bridge> bridge(BridgeKey key, Supplier<Bridge> opener) {
    return bridges.borrow(key, opener, WHEN_LONG_IDLE);
  }

  /** Closes what no task is using. */
  public void closeIdle() {
    devices.closeIdle();
    List.of(bridges, checkers, replayers, assemblers, programs, nodePrograms, indices, setups)
        .forEach(Pool::closeIdle);
  }

  private static <T> Pool.Keeper<T> fromBridges(ToLongFunction<T> size) {
    return new Pool.Keeper<>() {
      @Override
      public long bytes(T value) {
        return size.applyAsLong(value);
      }

      @Override
      public boolean mayHang() {
        return true;
      }
    };
  }

  private static Sized<ShardChecker> openChecker(Setup setup) {
    return derive(setup, setup.keyedMachine()::checker);
  }

  /** A tool keeps its machine, and about as much as its preprocessed columns take. */
  private static <T> Sized<T> derive(Setup setup, Function<PackedTrace, T> tool) {
    PackedTrace columns = setup.preprocessed().read(ByteBuffer::allocate);
    return new Sized<>(tool.apply(columns), setup.heapBytes() + columns.body().capacity());
  }
}
