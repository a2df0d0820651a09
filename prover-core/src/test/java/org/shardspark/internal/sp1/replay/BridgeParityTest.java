package org.shardspark.internal.sp1.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.sp1.testing.Bridge;
import org.shardspark.internal.sp1.testing.PrecompileProgram;
import org.shardspark.internal.sp1.testing.RandomProgram;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.sp1.testing.TraceBytes;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.testing.Cells;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.WitnessSource;

/** Every cell and public value of a replayed shard is the one that SP1's own code gives. */
public class BridgeParityTest {
  protected Backend openBackend() {
    return new CpuBackend(Runtime.getRuntime().availableProcessors());
  }

  /** The first shard only idles, so most of its chips are empty. */
  @Test
  void everyInstructionInSeveralShards() throws IOException {
    assertThat(compare(RandomProgram.everything(1).elf(), RandomProgram.SMALL_SHARDS))
        .isGreaterThan(2);
  }

  @Test
  void everyPrecompile() throws IOException {
    assertThat(compare(PrecompileProgram.elf(1), PrecompileProgram.SMALL_SHARDS)).isGreaterThan(16);
  }

  /** It reads its input, and calls SHA-256 and the curve. */
  @Test
  void aGuestInRust() throws IOException {
    try (Bridge bridge = Bridge.start(Bridge.guest("workloads"), Map.of())) {
      List<byte[]> inputs = List.of("signatures 2".getBytes(UTF_8));

      assertThat(compare(bridge, inputs, shard -> true)).isGreaterThan(3);
    }
  }

  /** Its deferred digest is not zero. With small shards, that reaches a memory shard too. */
  @Test
  void aGuestThatVerifiesProofs() throws IOException {
    byte[] key = StoredCompressed.PROGRAM_KEY.getBytes(UTF_8);
    byte[] output = HexFormat.of().parseHex(StoredCompressed.OUTPUT);
    try (Bridge bridge = Bridge.start(Bridge.guest("aggregate"), PrecompileProgram.SMALL_SHARDS)) {
      bridge.addProof(StoredCompressed.bytes());
      bridge.addProof(StoredCompressed.bytes());

      assertThat(compare(bridge, List.of(key, output, key, output), shard -> true))
          .isGreaterThan(1);
    }
  }

  @Test
  void chipsOfOneRow() throws IOException {
    assertThat(compare(RandomProgram.oneRowEach(), Map.of())).isOne();
  }

  /**
   * {@code -Dsp1.elf} names any guest, {@code -Dsp1.stdin} a file with its input's bytes, and
   * {@code -Dsp1.shards=0,7} some shards, numbered as execution gives them. A full shard needs a
   * heap of 5 GiB.
   */
  @Test
  @EnabledIfSystemProperty(named = "sp1.elf", matches = ".+")
  void theGuestThatIsNamed() throws IOException {
    String stdin = System.getProperty("sp1.stdin", "");
    List<String> shards = List.of(System.getProperty("sp1.shards", "all").split(",", -1));
    try (Bridge bridge = Bridge.start(read(System.getProperty("sp1.elf")), Map.of())) {
      int compared =
          compare(
              bridge,
              stdin.isEmpty() ? List.of() : List.of(read(stdin)),
              shard -> shards.contains("all") || shards.contains(Integer.toString(shard)));

      assertThat(compared).isPositive();
    }
  }

  private int compare(byte[] elf, Map<String, String> variables) throws IOException {
    try (Bridge bridge = Bridge.start(elf, variables)) {
      return compare(bridge, List.of(), shard -> true);
    }
  }

  /** Returns how many shards it has compared. */
  private int compare(Bridge bridge, List<byte[]> inputs, IntPredicate wanted) {
    Replayer replayer = Example.replayer(TraceBytes.read(bridge.preprocessed()));
    List<byte[]> checkpoints = bridge.execute(inputs);
    int[] shards = IntStream.range(0, checkpoints.size()).filter(wanted).toArray();
    try (Backend backend = openBackend()) {
      for (int shard : shards) {
        byte[] checkpoint = checkpoints.get(shard);
        WitnessSource source =
            replayer.shard(
                ByteBuffer.wrap(checkpoint),
                chips -> TraceBytes.read(bridge.expand(checkpoint, chips)));
        PackedTrace expected = TraceBytes.read(bridge.expand(checkpoint));
        try (Cells cells = new Cells(backend, KOALA_BEAR, source.read(ByteBuffer::allocate))) {
          assertThatCode(() -> cells.assertEqualTo(expected))
              .as("shard %d", shard)
              .doesNotThrowAnyException();
        }
      }
    }
    return shards.length;
  }

  private static byte[] read(String file) throws IOException {
    return Files.readAllBytes(Path.of(System.getProperty("shardspark.root")).resolve(file));
  }
}
