package org.shardspark.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.Cubes;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.testing.Example;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

class TraceCheckerTest {

  private final Cubes.Shard shard = Cubes.firstShard();

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aValidShardPasses(int index) {
    PackedTrace valid = Cubes.BATCH.readShard(index, ByteBuffer::allocate);

    assertThatCode(() -> check(valid)).doesNotThrowAnyException();
  }

  @Test
  void theEarliestRowThatFailsIsNamed() {
    shard.cube().get(2)[5]--;
    shard.cube().get(3)[4] = 6;

    assertViolation(shard).isEqualTo("Constraint 1 fails on row 4 of chip Cube: it is 6, not 0.");
  }

  @Test
  void thePublicValuesAreChecked() {
    shard.publicValues().set(1, 7);

    assertViolation(shard).isEqualTo("Constraint 0 fails on the public values: it is 2, not 0.");
  }

  @Test
  void aTupleThatNothingReceivesIsNamed() {
    assertViolation(Cubes.shard(3, 1, 20, 2, 20))
        .isEqualTo(
            "The tuple [20, 400] on bus 7 does not balance: its sends exceed its receives by 2."
                + " It is sent by lookup 0 on row 1 of chip Cube and received by nothing.");
  }

  @Test
  void aTupleThatIsReceivedTooOftenIsNamed() {
    shard.square().get(0)[3] += 5;

    assertViolation(shard)
        .isEqualTo(
            "The tuple [3, 9] on bus 7 does not balance: its receives exceed its sends by 5. It is"
                + " sent by lookup 0 on the public values and received by lookup 0 on row 3 of chip"
                + " Square.");
  }

  @Test
  void errorsThatCancelInTheSumOfValuesAreFound() {
    // 1 + 5 + 6 = 2 + 3 + 7, and so do their squares.
    Cubes.Shard sends = Cubes.shard(0, 1, 5, 6);
    Cubes.Shard receives = Cubes.shard(0, 2, 3, 7);

    assertViolation(new Cubes.Shard(sends.publicValues(), sends.cube(), receives.square()))
        .contains("does not balance");
  }

  /** Strips have 256 rows, and a thread takes 2^26 node values: 6,710,886 rows of this chip. */
  @ParameterizedTest
  @ValueSource(ints = {256, 6_710_885, 6_710_886})
  void aRowOfATallTableIsNamed(int row) {
    Cubes.Shard tall = Cubes.shard(0, new int[6_711_000]);
    tall.cube().get(3)[row] = 1;

    assertViolation(tall).startsWith("Constraint 1 fails on row " + row + " of chip Cube");
  }

  @Property(seed = "1", tries = 40)
  void theCheckerAndTheVerifierAgree(@ForAll long seed) {
    Random random = new Random(seed);
    Cubes.Shard drawn =
        Cubes.shard(random.nextInt(13), random.ints(random.nextInt(1, 17), 0, 14).toArray());
    drawn.cube().get(random.nextInt(4))[0] ^= random.nextInt(3) / 2;
    PackedTrace trace = drawn.pack();
    ShardProof proof = Cubes.prove(trace);

    Throwable violation = catchThrowable(() -> check(trace));
    Throwable rejection =
        catchThrowable(
            () -> new ShardVerifier(Cubes.BATCH.machine(), Cubes.BATCH.key()).verify(proof));

    assertThat(violation == null)
        .as("%s and %s", violation, rejection)
        .isEqualTo(rejection == null);
  }

  @Test
  void theExampleOfSp1sMachinePassesUntilABitIsFlipped() {
    Batch batch = Example.batch();
    PackedTrace fixed = batch.readPreprocessed(ByteBuffer::allocate);
    PackedTrace trace = batch.readShard(0, ByteBuffer::allocate);

    TraceChecker.check(batch.program().tables(fixed, trace), 2);

    List<PackedColumn> add = trace.columns().get(0);
    IntBuffer isReal = add.get(add.size() - 1).words();
    isReal.put(0, isReal.get(0) ^ 1 << 9);
    assertThatThrownBy(() -> TraceChecker.check(batch.program().tables(fixed, trace), 2))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("does not balance");
  }

  private static void check(PackedTrace trace) {
    TraceChecker.check(Cubes.BATCH.program().tables(Cubes.PREPROCESSED, trace), 2);
  }

  private AbstractStringAssert<?> assertViolation(Cubes.Shard spoiled) {
    PackedTrace trace = spoiled.pack();
    return assertThatThrownBy(() -> check(trace)).isInstanceOf(InvalidException.class).message();
  }
}
