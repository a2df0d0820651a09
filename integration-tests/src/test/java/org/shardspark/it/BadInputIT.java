package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.it.Commands.prove;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.doctor.SelfTestMachine;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.trace.PackedTrace;

class BadInputIT {
  private static final int VERSION_OFFSET = 8;
  private static final String SHARD = FileNames.trace(1);

  interface Damage {
    void apply(Path file) throws IOException;
  }

  @TempDir Path work;

  static Stream<Arguments> damages() {
    return Stream.of(
        damage(SHARD, "it is missing", Files::delete),
        damage(SHARD, "it is truncated", BadInputIT::halve),
        damage(SHARD, "does not match its checksum", file -> Folders.flipBit(file, -1)),
        damage(SHARD, "its header is damaged", file -> Folders.flipBit(file, 20)),
        damage(SHARD, "version", file -> Folders.flipBit(file, VERSION_OFFSET + 1)),
        damage(
            SHARD,
            "it is not a trace file",
            file -> Files.writeString(file, "a,b\n1,2\n".repeat(9))),
        damage(
            FileNames.PREPROCESSED,
            "does not match its checksum",
            file -> Folders.flipBit(file, -1)),
        damage(FileNames.MACHINE, "it is truncated", BadInputIT::halve),
        damage(FileNames.KEY, "a key has 104 bytes", BadInputIT::halve),
        damage(FileNames.BATCH_INDEX, "it is missing", Files::delete));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("damages")
  void aDamagedFileIsNamedWithTheCause(String name, String cause, Damage damage)
      throws IOException {
    Path batch = TinyRun.write(work.resolve("batch"), 2);
    damage.apply(batch.resolve(name));

    Outcome outcome = prove(batch, out()).expect(2, batch.resolve(name).toString(), cause);

    assertThat(outcome.failedAttempts()).isZero();
    assertThat(out().resolve(FileNames.proof(1))).doesNotExist();
    assertThat(out().resolve(FileNames.MANIFEST)).doesNotExist();
    shardspark("check", batch).expect(2, batch.resolve(name).toString(), cause);
  }

  @Test
  void aCellOutsideTheFieldIsNamed() throws IOException {
    List<Integer> publicValues = TinyRun.shards(1).get(0).publicValues();
    PackedTrace shard =
        SelfTestMachine.shard(publicValues, new int[] {2, 3}, new int[] {4, KOALA_BEAR.p()});
    Path batch = TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, List.of(shard));

    prove(batch, out())
        .expect(2, FileNames.trace(0), "row 1, column 1 of chip Square is outside the field");
  }

  @Test
  void aChipThatIsTooTallIsNamed() throws IOException {
    int[] zeros = new int[2 * SelfTestMachine.ROWS];
    PackedTrace shard =
        SelfTestMachine.shard(TinyRun.shards(1).get(0).publicValues(), zeros, zeros);
    Path batch = TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, List.of(shard));

    prove(batch, out()).expect(2, FileNames.trace(0), "Square", "512");
  }

  @Test
  void anInvalidTraceIsNamedByChipAndRowAndIsNotRetried() throws IOException {
    List<PackedTrace> shards = TinyRun.shards(3);
    shards.set(1, TinyRun.withWrongSquare(shards.get(1), 37));
    Path batch = TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, shards);
    String[] place = {"Shard 1: Constraint 0 fails", "chip Square", "row 37"};

    assertThat(prove(batch, out()).expect(1, place).failedAttempts()).isZero();

    assertThat(out().resolve(FileNames.proof(1))).doesNotExist();
    assertThat(out().resolve(FileNames.MANIFEST)).doesNotExist();
    shardspark("check", batch).expect(1, place);
  }

  @Test
  void aMasterThatSparkDoesNotKnowIsWrongUsage() throws IOException {
    Path batch = TinyRun.write(work.resolve("batch"), 1);

    prove(batch, out(), "--master=locl").expect(2, "Spark did not start on locl");

    assertThat(out()).doesNotExist();
  }

  private Path out() {
    return work.resolve("proofs");
  }

  private static Arguments damage(String name, String cause, Damage damage) {
    return Arguments.of(name, cause, damage);
  }

  private static void halve(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
  }
}
