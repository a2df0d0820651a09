package org.shardspark.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.format.Cubes;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.testing.Traces;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.trace.PackedTrace;

class ShardCheckerTest {
  private static final Backend CPU = new CpuBackend(2);
  private static final ShardChecker CHECKER =
      Cubes.BATCH.keyedMachine().checker(Cubes.PREPROCESSED);

  private final Cubes.Shard shard = Cubes.firstShard();

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aValidShardPasses(int index) {
    PackedTrace valid = Cubes.BATCH.readShard(index, ByteBuffer::allocate);

    assertThat(CHECKER.check(CPU, index, valid).text())
        .isEqualTo("Checked 1 shard: every constraint holds and every lookup balances.");
  }

  @Test
  void eachFailureHasItsExpressionAndWhatItRead() {
    shard.cube().get(2)[5]--;
    shard.cube().get(3)[4] = 6;
    shard.cube().get(3)[6] = 1;

    assertThat(check(3, shard).text())
        .isEqualTo(
            """
            Shard 3: Constraint 1 fails on row 4 of chip Cube: it is 6, not 0.
              main[3]
              with main[3] = 6
            Shard 3: Constraint 0 fails on row 5 of chip Cube: it is 1, not 0.
              -(main[0] * main[1] + public[1]) - main[2]
              with main[0] = 12, main[1] = 144, main[2] = -1738, public[1] = 9
            Shard 3: Constraint 1 fails on row 6 of chip Cube: it is 1, not 0.
              main[3]
              with main[3] = 1
            Found 3 constraint failures and 0 unbalanced tuples, in 1 of 1 checked shard.
              Constraint 0 of chip Cube: 1 row, first row 5 of shard 3
              Constraint 1 of chip Cube: 2 rows, first row 4 of shard 3\
            """);
  }

  @Test
  void thePublicValuesAreChecked() {
    shard.publicValues().set(1, 7);

    assertThat(check(0, shard).text())
        .startsWith("Shard 0: Constraint 0 fails on the public values: it is 2, not 0.");
  }

  @Test
  void aTupleThatNothingReceivesHasItsFirstSenders() {
    assertThat(check(0, Cubes.shard(3, 1, 20, 2, 20, 20, 20, 20, 20, 20)).text())
        .isEqualTo(
            """
            Shard 0: The tuple [20, 400] on bus 7 does not balance: its sends exceed its receives by 7.
              sent once by lookup 0 on row 1 of chip Cube, as [main[0], main[1]]
              sent once by lookup 0 on row 3 of chip Cube, as [main[0], main[1]]
              sent once by lookup 0 on row 4 of chip Cube, as [main[0], main[1]]
              sent once by lookup 0 on row 5 of chip Cube, as [main[0], main[1]]
              sent once by lookup 0 on row 6 of chip Cube, as [main[0], main[1]]
              sent in 2 more places
              received by nothing
            Found 0 constraint failures and 1 unbalanced tuple, in 1 of 1 checked shard.
              Bus 7: 1 tuple\
            """);
  }

  @Test
  void aTupleThatIsReceivedTooOftenHasBothSides() {
    shard.square().get(0)[3] += 5;

    assertThat(check(0, shard).text())
        .startsWith(
            """
            Shard 0: The tuple [3, 9] on bus 7 does not balance: its receives exceed its sends by 5.
              sent once by lookup 0 on the public values, as [public[0], public[1]]
              sent once by lookup 0 on row 2 of chip Cube, as [main[0], main[1]]
              received 7 times by lookup 0 on row 3 of chip Square, as [preprocessed[0], preprocessed[1]]
            """);
  }

  @Test
  void errorsThatCancelInTheSumOfValuesAreFound() {
    // 1 + 5 + 6 = 2 + 3 + 7, and so do their squares.
    Cubes.Shard sends = Cubes.shard(0, 1, 5, 6);
    Cubes.Shard receives = Cubes.shard(0, 2, 3, 7);

    CheckReport report =
        check(0, new Cubes.Shard(sends.publicValues(), sends.cube(), receives.square()));

    assertThat(report.busCounts()).containsExactly(new CheckReport.BusCount(7, "", 6));
  }

  @Test
  void theExampleIsReportedInSp1sNames() {
    PackedTrace fixed = Example.batch().readPreprocessed(ByteBuffer::allocate);
    ShardChecker checker = Example.batch().keyedMachine().checker(fixed);
    PackedTrace valid = Example.batch().readShard(0, ByteBuffer::allocate);
    PackedTrace wrongCell = Traces.changed(valid, "Add", columns -> columns.get(28)[9]++);
    List<Integer> publicValues = new ArrayList<>(valid.publicValues());
    publicValues.set(88, 2);
    PackedTrace wrongValue = new PackedTrace(publicValues, valid.tables(), valid.body());

    assertThat(checker.check(CPU, 0, wrongCell).text())
        .contains("add_operation.value[0] = 4", "Bus 1 (Memory): 2 tuples")
        .contains("on row 65540 of chip Range, as [6, a, bits, 0]");
    assertThat(checker.check(CPU, 0, wrongValue).text()).contains("is_execution_shard = 2");
  }

  @Test
  void reportsJoinInAnyOrder() {
    Cubes.Shard allWrong = Cubes.shard(0, 20, 21, 22, 23, 24, 25, 26);
    Arrays.fill(allWrong.cube().get(3), 1);
    shard.cube().get(3)[2] = 1;
    CheckReport first = check(0, shard);
    CheckReport valid = check(1, Cubes.firstShard());
    CheckReport third = check(2, allWrong);
    CheckReport fourth = check(3, allWrong);

    CheckReport joined = fourth.plus(valid).plus(third.plus(first));

    assertThat(joined).isEqualTo(first.plus(valid).plus(third).plus(fourth));
    assertThat(joined.shards()).isEqualTo(4);
    assertThat(joined.invalidShards()).containsExactly(0, 2, 3);
    assertThat(joined.constraints())
        .map(FailedConstraint::shard)
        .containsExactly(0, 2, 2, 2, 2, 2, 2, 2, 3, 3);
    assertThat(joined.tuples()).hasSize(CheckReport.SHOWN).startsWith(third.tuples().get(0));
    assertThat(joined.constraintCounts())
        .containsExactly(new CheckReport.ConstraintCount("Cube", 1, "", 15, 0, 2));
    assertThat(joined.busCounts()).containsExactly(new CheckReport.BusCount(7, "", 14));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCellThatOnlyTheDeviceHasWrongIsNotBlamedOnTheTrace(boolean inConstraint) {
    Cubes.Shard seen = Cubes.firstShard();
    (inConstraint ? seen.cube().get(2) : seen.square().get(0))[1]++;
    PackedTrace valid = shard.pack();

    assertThatThrownBy(() -> CHECKER.check(mistaking(valid, seen.pack()), 0, valid))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("the device is at fault");
  }

  @Property(seed = "1", tries = 40)
  void theCheckerAndTheVerifierAgree(@ForAll long seed) {
    Random random = new Random(seed);
    Cubes.Shard drawn =
        Cubes.shard(random.nextInt(13), random.ints(random.nextInt(1, 17), 0, 14).toArray());
    drawn.cube().get(random.nextInt(4))[0] ^= random.nextInt(3) / 2;
    ShardProof proof = Cubes.prove(drawn.pack());

    CheckReport report = check(0, drawn);
    Throwable rejection =
        catchThrowable(
            () -> new ShardVerifier(Cubes.BATCH.machine(), Cubes.BATCH.key()).verify(proof));

    assertThat(report.valid())
        .as("%s and %s", report.text(), rejection)
        .isEqualTo(rejection == null);
  }

  private static CheckReport check(int index, Cubes.Shard columns) {
    return CHECKER.check(CPU, index, columns.pack());
  }

  /** A back end that unpacks one trace in the place of another. */
  private static Backend mistaking(PackedTrace given, PackedTrace seen) {
    Workspace real = CPU.open(KOALA_BEAR, Footprint.of(0));
    RowOperations rows =
        proxy(
            RowOperations.class,
            (self, method, arguments) ->
                method.getName().equals("unpack") && arguments[0].equals(given)
                    ? real.rows().unpack(seen, (int) arguments[1], 0)
                    : method.invoke(real.rows(), arguments));
    Workspace faulty =
        proxy(
            Workspace.class,
            (self, method, arguments) ->
                method.getName().equals("rows") ? rows : method.invoke(real, arguments));
    return proxy(Backend.class, (self, open, arguments) -> faulty);
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
