package org.shardspark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.ShardsparkException.Kind.BAD_INPUT;
import static org.shardspark.it.Running.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.Execution;
import org.shardspark.Input;
import org.shardspark.Job;
import org.shardspark.Mode;
import org.shardspark.Program;
import org.shardspark.Proofs;
import org.shardspark.Shardspark;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;

/** Programs through the public API, on a {@link BatchBridge}. Python's tests have a real one. */
class ProgramApiIT {
  private static final int SHARDS = 3;

  @TempDir static Path cues;
  private static BatchProgram guest;
  private static JavaSparkContext spark;
  private static Shardspark shardspark;
  @TempDir Path out;

  @BeforeAll
  static void start(@TempDir Path shared) throws IOException {
    guest = BatchProgram.in(shared, SHARDS);
    SparkConf conf =
        new SparkConf()
            .set(Settings.DEVICE, "cpu")
            .set(Settings.BRIDGE, BatchBridge.script(cues).toString());
    spark = new JavaSparkContext("local[2]", "programs", conf);
    shardspark = Shardspark.onContext(spark);
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @Test
  void aCancelledRunOfBytesLeavesNoInputAndIsResumedFromFiles() throws IOException {
    byte[] bytes = Files.readAllBytes(guest.file());
    Program inMemory = Program.of(Input.of(bytes)).withStdin(Input.of(bytes));
    Trap trap = BatchBridge.trapAt(cues, "halt");
    Job<Proofs> first = shardspark.startProving(inMemory, out.toString(), Mode.CORE);
    patiently().until(() -> trap.hasSprung() && first.shardsDone() > 0);
    assertThat(first.shardCount()).isZero();

    first.cancel();

    assertThatThrownBy(first::result).hasMessage("The job was cancelled.");
    assertThat(out.resolve("work")).doesNotExist();
    trap.release();

    String file = guest.file().toString();
    Job<Proofs> second =
        shardspark.startProving(
            Program.at(file).withStdin(Input.at(file)), out.toString(), Mode.CORE);
    assertThat(second.result().cycles()).hasValue(100L * SHARDS);
    assertThat(second.result().file()).isEmpty();
    assertThat(second.shardCount()).isEqualTo(second.shardsDone()).isEqualTo(SHARDS);
    assertThat(second.messages())
        .contains("guest: it runs")
        .anyMatch(line -> line.contains("kept"));
    guest.assertProvedIn(out);
  }

  @Test
  void cancellingAnExecutionEndsItsBridge(@TempDir Path ownCues) throws IOException {
    Trap trap = BatchBridge.trapAt(ownCues, "load");
    SparkConf conf = new SparkConf().set(Settings.BRIDGE, BatchBridge.script(ownCues).toString());
    Job<Execution> job = Program.at(guest.file().toString()).startExecuting(conf);
    patiently().until(trap::hasSprung);
    ProcessHandle bridge = trap.victim();

    job.cancel();

    assertThatThrownBy(job::result).hasMessage("The job was cancelled.");
    patiently().until(() -> !bridge.isAlive());
  }

  @Test
  void aMistakeIsBadInputAndWritesNothing() {
    Input text = Input.of("0x01".getBytes(UTF_8));
    Program program = Program.at(guest.file().toString());

    assertRefused(program.withStdin(Input.at(out + "/absent")), "absent is missing");
    assertRefused(
        program.withStdin(text, Input.atTemporary(out + "/absent")), "stdin[1] is missing");
    assertRefused(program.withStdin(text, text).withStdinFormat("sp1"), "takes one --stdin");
    assertRefused(program.withStdin(text).withInput(text), "Leave out stdin");
    assertRefused(program.withMaxCycles(0), "1 or more");
    assertThatThrownBy(() -> Mode.of("small", null)).hasMessageContaining("compressed");
    assertThatThrownBy(() -> Mode.of("PLONK", null)).hasMessageContaining("circuit files");
    assertThatThrownBy(
            () -> shardspark.batch(guest.batch().toString()).prove(out.toString(), Mode.COMPRESSED))
        .hasMessageContaining("can be compressed");
    assertThatThrownBy(() -> shardspark.compress(guest.clean().toString(), Mode.WRAP))
        .hasMessageContaining("can be compressed");
    assertThat(out).isEmptyDirectory();
    assertThat(guest.clean().resolve(FileNames.PROOF)).doesNotExist();
  }

  private void assertRefused(Program program, String cause) {
    assertThatThrownBy(() -> shardspark.prove(program, out.toString(), Mode.CORE))
        .hasFieldOrPropertyWithValue("kind", BAD_INPUT)
        .hasMessageContaining(cause);
  }
}
