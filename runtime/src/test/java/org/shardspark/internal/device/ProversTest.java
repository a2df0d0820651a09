package org.shardspark.internal.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.system.ShardProver;

class ProversTest {
  private static final Batch BATCH =
      Batch.open(
          new LocalFolder(
              Path.of(
                  System.getProperty("shardspark.root"),
                  "prover-core/src/test/resources/cubes-v1")));

  private final List<String> opened = new ArrayList<>();
  private final CpuBackend cpu = new CpuBackend(2);
  private final long wholeRoom = cpu.room();
  private long hiddenBytes;
  private boolean refusesAsACard;

  /** The CPU, of whose room a test can hide some. */
  private final Backend backend =
      (Backend)
          Proxy.newProxyInstance(
              Backend.class.getClassLoader(),
              new Class<?>[] {Backend.class},
              (proxy, method, arguments) -> {
                long room = cpu.room() - hiddenBytes;
                if (method.getName().equals("open")
                    && refusesAsACard
                    && ((Footprint) arguments[1]).least() > room) {
                  // Another task may close a key just as this one is refused.
                  hiddenBytes = 0;
                  throw DeviceException.overBudget("Too large.");
                }
                return method.getName().equals("room") ? room : method.invoke(cpu, arguments);
              });

  private Provers provers = new Provers(backend, 1);

  @AfterEach
  void close() {
    provers.closeIdle();
    assertThat(cpu.room()).isEqualTo(wholeRoom);
    cpu.close();
  }

  @Test
  void idleProversStayUntilAProofNeedsTheirRoom() {
    List.of("a", "b", "a", "b").forEach(this::commitWith);
    assertThat(opened).containsExactly("a", "b");

    hiddenBytes = cpu.room();
    commitWith("b");
    hiddenBytes = 0;
    List.of("b", "a").forEach(this::commitWith);

    assertThat(opened).containsExactly("a", "b", "a");
  }

  @Test
  void idleProversStayWhereTheirRoomCouldNotLetAllProofsRunAtOnce() {
    provers = new Provers(backend, Integer.MAX_VALUE);

    List.of("a", "b", "a", "b").forEach(this::commitWith);

    assertThat(opened).containsExactly("a", "b");
  }

  @Test
  void aProofWhoseRoomIsTakenMayBeTriedAgain() {
    commitWith("a");
    refusesAsACard = true;
    hiddenBytes = cpu.room();

    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(() -> commitWith("a"))
        .matches(DeviceException::isOutOfMemory)
        .withMessage("Other programs' keys have the room. Too large.");
  }

  @Test
  void aProofThatCanNeverFitIsRefusedForGood() {
    commitWith("a");
    long keyBytes = wholeRoom - cpu.room();
    provers.closeIdle();
    hiddenBytes = wholeRoom - keyBytes - 1;
    provers = new Provers(backend, 1);
    refusesAsACard = true;

    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(() -> commitWith("a"))
        .matches(refusal -> !refusal.isOutOfMemory())
        .withMessage("Too large.");
  }

  private void commitWith(String key) {
    Supplier<Setup> setup =
        () -> {
          opened.add(key);
          return BATCH.setup();
        };
    try (Lease<ShardProver> prover = provers.lease(new SetupDigests("", key, ""), setup)) {
      Digest unused = prover.get().commit(BATCH.readShard(0, ByteBuffer::allocate));
    }
  }
}
