package org.shardspark.internal.sp1.replay;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.opcode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.sp1.checkpoint.Checkpoint;
import org.shardspark.internal.sp1.checkpoint.Stretch;
import org.shardspark.internal.sp1.rows.record.Opcode;
import org.shardspark.internal.sp1.rows.record.Precompile;
import org.shardspark.internal.sp1.rows.system.StateBump;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.sp1.testing.StoredRun;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.testing.Traces;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.TableShape;

/** Cells are held to SP1's in {@code ReplayConformance} and {@link BridgeParityTest}. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
class Sp1ReplayerTest {
  private static final StoredRun INSTRUCTIONS = StoredRun.load("instructions");
  private static final StoredRun PRECOMPILES = StoredRun.load("precompiles");
  private static final Replayer OF_INSTRUCTIONS = INSTRUCTIONS.replayer();
  private static final Replayer OF_PRECOMPILES = PRECOMPILES.replayer();

  /** A few times what the largest stored shard needs. */
  private static final int ROOM = 16 << 20;

  private static final ByteBuffer BUFFER = ByteBuffer.allocate(ROOM);

  /** A checkpoint's lengths, tables, public values and the head of its next section. */
  private static final int HEAD_WORDS = 420;

  private static final int T0 = 5;

  private static final long[] EDGES = {0, 1, 9, 33, 1 << 22, 1L << 31, (1L << 48) - 7, -1};

  @Test
  void theStoredGuestsCarryTheClockPastItsLowPart() {
    assertThat(List.of(INSTRUCTIONS, PRECOMPILES))
        .allMatch(
            run ->
                stretches(run)
                    .anyMatch(core -> core.startClock() < 1 << 24 && core.endClock() > 1 << 24));
  }

  @Test
  void theStoredGuestsCarryThePc() {
    // Six instructions carry twice each, and another passes 2^24. SHA_EXTEND's call does both.
    assertThat(stateBumps(INSTRUCTIONS)).isEqualTo(6 * 2 + 1);
    assertThat(stateBumps(PRECOMPILES)).isOne();
    assertThat(stretches(PRECOMPILES))
        .anyMatch(
            core -> core.endPc() == 1L << 32 && core.endClock() % (1 << 24) < Stretch.CALL_CLOCKS);
  }

  @Test
  void theStoredPrecompilesAreCutBehindBothKindsOfCall() {
    PackedTrace preprocessed = PRECOMPILES.preprocessed();
    int table = preprocessed.tables().stream().map(TableShape::chip).toList().indexOf("Program");
    Instructions code = new Instructions(preprocessed.columns().get(table));

    assertThat(
            stretches(PRECOMPILES)
                .skip(1)
                .filter(
                    core ->
                        opcode(code.at(code.indexOf(core.startPc() - Instructions.STEP)))
                            == Opcode.ECALL)
                .flatMap(core -> Precompile.of(core.registers().get(T0)).stream())
                .map(Precompile::isDeferred))
        .contains(true, false);
  }

  @Test
  void anotherMachineHasNoRowPrograms() {
    Batch example = Example.batch();

    assertThat(example.keyedMachine().replayer("0".repeat(64), INSTRUCTIONS.preprocessed()))
        .isEmpty();
  }

  @Test
  void asksTheBridgeOnlyForChipsWithNoRowProgram() {
    List<List<String>> requests = new ArrayList<>();
    for (StoredRun.Shard shard : PRECOMPILES.shards()) {
      OF_PRECOMPILES
          .shard(
              shard.checkpoint(),
              chips -> {
                requests.add(chips);
                return shard.filler().apply(chips);
              })
          .read(bytes -> BUFFER);
    }

    assertThat(requests).containsExactly(List.of("EdDecompress"));
  }

  @Test
  void refusesOtherTablesFromTheBridge() {
    StoredRun.Shard shard =
        PRECOMPILES.shards().stream().filter(s -> s.filled().hasRemaining()).findFirst().get();

    assertThatThrownBy(
            () ->
                OF_PRECOMPILES
                    .shard(shard.checkpoint(), chips -> PRECOMPILES.preprocessed())
                    .read(bytes -> BUFFER))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the bridge fills other tables");
  }

  @Test
  void refusesTheCheckpointOfAnotherGuest() {
    assertThatThrownBy(() -> PRECOMPILES.shards().get(0).source(OF_INSTRUCTIONS))
        .isInstanceOf(BadInputException.class)
        .hasMessageMatching(
            "Cannot replay a shard's checkpoint: chip Program has \\d+ rows here and \\d+ in the"
                + " key. Execute the program again.");
  }

  @Test
  void refusesColumnsThatHoldNoProgram() {
    PackedTrace columns =
        Traces.changed(INSTRUCTIONS.preprocessed(), "Program", table -> table.get(3)[5] = 99);

    assertThatThrownBy(() -> Example.replayer(columns))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("an instruction that SP1 lacks");
  }

  @ParameterizedTest
  @CsvSource({
    "Addi, 1, it gives Addi fewer rows",
    "Addi, -1, it gives Addi more rows",
    "Addi, 4000000, it is too short for the rows that it lists for Addi",
    "MemoryLocal, 1, Global does not have one row for each message"
  })
  void refusesAWrongCountOfRows(String chip, int change, String cause) {
    ByteBuffer bytes = copy(INSTRUCTIONS.shards().get(0));
    int count = new String(bytes.array(), ISO_8859_1).indexOf(chip + "\0") + 3 * Long.BYTES;
    bytes.putLong(count, bytes.getLong(count) + change);

    assertThatThrownBy(
            () -> OF_INSTRUCTIONS.shard(bytes, chips -> fail("no filler")).read(size -> BUFFER))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Property(seed = "1", tries = 1000)
  void anyBytesAreReplayedOrRefused(@ForAll boolean ofPrecompiles, @ForAll long seed) {
    Random random = new Random(seed);
    List<StoredRun.Shard> shards = (ofPrecompiles ? PRECOMPILES : INSTRUCTIONS).shards();
    StoredRun.Shard shard = shards.get(random.nextInt(shards.size()));
    ByteBuffer bytes = spoil(copy(shard), random);

    Throwable thrown =
        catchThrowable(
            () ->
                (ofPrecompiles ? OF_PRECOMPILES : OF_INSTRUCTIONS)
                    .shard(bytes, shard.filler())
                    .read(Sp1ReplayerTest::allocateLittle));

    if (thrown != null) {
      assertThat(thrown).isInstanceOf(BadInputException.class);
    }
  }

  private static Stream<Checkpoint> checkpoints(StoredRun run) {
    return run.shards().stream().map(shard -> Checkpoint.read(shard.checkpoint()));
  }

  private static Stream<Stretch> stretches(StoredRun run) {
    return checkpoints(run).flatMap(checkpoint -> checkpoint.stretch().stream());
  }

  private static int stateBumps(StoredRun run) {
    return checkpoints(run).mapToInt(checkpoint -> checkpoint.rows(StateBump.CHIP)).sum();
  }

  private static ByteBuffer allocateLittle(int bytes) {
    assertThat(bytes).isBetween(0, ROOM);
    return BUFFER;
  }

  /** Cuts it short, or changes a run of words. */
  private static ByteBuffer spoil(ByteBuffer bytes, Random random) {
    int words = bytes.limit() / Long.BYTES;
    int first = random.nextInt(random.nextBoolean() ? words : Math.min(words, HEAD_WORDS));
    int end = Math.min(words, first + (random.nextBoolean() ? 1 : random.nextInt(40)));
    long edge = EDGES[random.nextInt(EDGES.length)];
    int how = random.nextInt(8);
    for (int at = Long.BYTES * first; at < Long.BYTES * end; at += Long.BYTES) {
      long flipped = bytes.getLong(at) ^ (1L << random.nextInt(how < 2 ? 8 : Long.SIZE));
      bytes.putLong(at, how < 4 ? flipped : edge);
    }
    return how == 7 ? bytes.limit(random.nextInt(bytes.limit())) : bytes;
  }

  private static ByteBuffer copy(StoredRun.Shard shard) {
    return ByteBuffer.wrap(shard.checkpoint().array().clone()).order(LITTLE_ENDIAN);
  }
}
