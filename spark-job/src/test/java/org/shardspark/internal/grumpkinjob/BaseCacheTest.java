package org.shardspark.internal.grumpkinjob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.device.Backends;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceKey;
import org.shardspark.internal.device.Devices;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.cpu.CpuEngine;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.settings.DeviceSettings;
import org.shardspark.internal.settings.TestSettings;
import org.shardspark.internal.storage.HadoopFile;

class BaseCacheTest {
  private static final int RUN_BYTES = 6400;
  private static final UUID FIRST = new UUID(0, 1);
  private static final UUID SECOND = new UUID(0, 2);

  @AutoClose private final Engine cpu = new CpuEngine(1);

  /** Half of its room holds three runs. */
  private final CurveDevice device = new CurveDevice(withRoom(7 * RUN_BYTES), 50, () -> false);

  private final BaseCache cache = device.bases;
  private long taken;

  @Test
  void aFileThatIsTooLargeKeepsItsFirstRunsFromCallToCall() {
    assertThat(scan("a", "v1", 5, FIRST)).isEmpty();
    assertThat(scan("a", "v1", 5, SECOND)).containsExactly(0, 1, 2);
    assertThat(taken).isEqualTo(3 * RUN_BYTES);
  }

  @Test
  void aLaterJobDisplacesTheLeastRecentlyUsed() {
    scan("a", "v1", 3, FIRST);
    scan("a", "v1", 1, FIRST);
    scan("b", "v1", 1, SECOND);

    assertThat(kept("a", "v1", 3)).containsExactly(0, 2);
    assertThat(kept("b", "v1", 1)).containsExactly(0);
  }

  @Test
  void aNewVersionOfAFileFreesTheOld() {
    scan("a", "v1", 2, FIRST);

    assertThat(scan("a", "v2", 1, SECOND)).isEmpty();
    assertThat(taken).isEqualTo(RUN_BYTES);
  }

  @Test
  void basesGiveWayOnceToALackOfMemory() {
    scan("a", "v1", 2, FIRST);
    Supplier<Long> lacking =
        () -> {
          throw DeviceException.outOfMemory("The card is full.");
        };

    assertThat(device.inTurn(() -> taken > 0 ? lacking.get() : taken)).isZero();
    scan("a", "v1", 2, FIRST);
    assertThat(taken).isZero();
    assertThatThrownBy(() -> device.inTurn(lacking)).hasMessage("The card is full.");
  }

  @Test
  void aShardHasTheWholeDevice() {
    DeviceSettings settings = TestSettings.ON_THE_CPU.ofDevice();
    BaseCache.Run run = run("a", "v1", 0);
    DeviceKey key = new DeviceKey(Optional.empty(), settings, 1, 0);
    try (Lease<Device> lease = new Devices(Backends::open).lease(key, Duration.ZERO)) {
      Device shared = lease.get();
      BaseCache bases = CurveDevice.of(shared, settings).bases;
      assertThat(bases.offer(run, FIRST, points())).isPresent();

      Resource shard = shared.admitShard();
      assertThat(bases.offer(run, FIRST, points())).isEmpty();
      shard.close();
      assertThat(bases.offer(run, FIRST, points())).isPresent();
    }
  }

  /** As a job goes through a file. Returns the runs that it found. */
  private List<Integer> scan(String file, String version, int runs, UUID job) {
    return IntStream.range(0, runs)
        .filter(
            i -> {
              boolean found = cache.find(run(file, version, i), job).isPresent();
              if (!found) {
                Optional<Memory> unused = cache.offer(run(file, version, i), job, points());
              }
              return found;
            })
        .boxed()
        .toList();
  }

  private List<Integer> kept(String file, String version, int runs) {
    return IntStream.range(0, runs)
        .filter(i -> cache.find(run(file, version, i), FIRST).isPresent())
        .boxed()
        .toList();
  }

  private static BaseCache.Run run(String file, String version, int index) {
    return new BaseCache.Run(
        URI.create(file), new HadoopFile.Version(0, version), 100L * index, 100);
  }

  private static Memory points() {
    return new Memory.Host(ByteBuffer.allocate(RUN_BYTES));
  }

  /** The CPU with little room, of which it counts what is taken. */
  private Engine withRoom(long room) {
    return (Engine)
        Proxy.newProxyInstance(
            Engine.class.getClassLoader(),
            new Class<?>[] {Engine.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "room" -> room - taken;
                  case "allocate" -> counted();
                  default -> method.invoke(cpu, arguments);
                });
  }

  private Engine.Allocation counted() {
    Memory memory = points();
    taken += RUN_BYTES;
    return new Engine.Allocation() {
      @Override
      public Memory memory() {
        return memory;
      }

      @Override
      public void close() {
        taken -= RUN_BYTES;
      }
    };
  }
}
