package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.BatchProgram.filesUnder;
import static org.shardspark.it.Commands.shardspark;
import static org.shardspark.it.Running.patiently;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.OutputFolder;

/** The processes of a program's run, killed with SIGKILL at each of its steps. */
class StreamingFaultIT {
  private static final int SHARDS = 5;
  private static BatchProgram program;

  @TempDir Path cues;
  @TempDir Path out;

  @BeforeAll
  static void proveTheBatch(@TempDir Path shared) throws IOException {
    program = BatchProgram.in(shared, SHARDS);
  }

  @Test
  void bridgesThatAreKilledCostOnlyTime() throws IOException {
    List<Trap> traps = new ArrayList<>();
    for (String step : List.of("setup", "cut-3", "expand-2", "halt")) {
      traps.add(BatchBridge.trapAt(cues, step));
    }
    List<Object> command = program.prove(out, cues);

    CompletableFuture<Outcome> job = CompletableFuture.supplyAsync(() -> shardspark(command));
    while (!traps.isEmpty()) {
      patiently().failFast(job::isDone).until(() -> traps.stream().anyMatch(Trap::hasSprung));
      Trap sprung = traps.stream().filter(Trap::hasSprung).findFirst().orElseThrow();
      sprung.victim().destroyForcibly();
      traps.remove(sprung);
    }

    Outcome outcome = job.join().expect(0, "Setup: shardspark-sp1 died", "Execution: shardspark");
    assertThat(outcome.err()).containsOnlyOnce("guest: it runs");
    assertThat(BatchBridge.steps(cues)).containsOnlyOnce("cut-1", "cut-0", "expand-1");
    program.assertProvedIn(out);
  }

  @Test
  void aSetupThatFailsAheadOfSparkCostsNoAttempt() throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "setup");
    List<Object> command = new ArrayList<>(program.prove(out, cues));
    command.remove("--device=cpu");

    CompletableFuture<Outcome> job = CompletableFuture.supplyAsync(() -> shardspark(command));
    patiently().failFast(job::isDone).until(trap::hasSprung);
    trap.victim().destroyForcibly();

    assertThat(job.join().expect(0).err()).doesNotContain("Attempt");
    assertThat(BatchBridge.steps(cues)).containsOnlyOnce("cut-0");
    Commands.verify(out, program.batch()).expect(0);
  }

  @Test
  void aBridgeThatHangsIsReplaced() throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "setup");

    shardspark(program.prove(out, cues), "--conf=" + Settings.STEP_TIMEOUT + "=6s")
        .expect(0, "Setup: The step 'setup' has not ended");

    assertThatThrownBy(trap::victim).isInstanceOf(NoSuchElementException.class);
    program.assertProvedIn(out);
  }

  @Test
  void anExecutorThatIsKilledWhileItExecutesIsReplaced() throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "cut-4");
    List<Object> command = program.prove(out, cues);

    CompletableFuture<Outcome> job =
        trap.catchJob(
            () ->
                shardspark(
                    command,
                    "--master=local-cluster[1,1,1024]",
                    Commands.JARS,
                    Commands.BRIEF_EXECUTORS));
    trap.victim().parent().orElseThrow().destroyForcibly();

    job.join().expect(0, "Execution: Its executor was lost", "Executor 1 on");
    program.assertProvedIn(out);
  }

  /** First while the program runs, and then halfway through giving a proof its number. */
  @Test
  void aDriverThatIsKilledIsResumedWithItsProofs() throws IOException {
    Trap executing = BatchBridge.trapAt(cues, "cut-0");
    try (Running job =
        Running.start(Commands.briefLauncher(program.prove(out, cues), "--master=local[2]"))) {
      job.runUntil(executing::hasSprung);
      job.awaitLog("\\[2/");
    }
    assertThat(filesUnder(out.resolve(OutputFolder.WORK))).isNotEmpty();

    Trap numbering = new Trap(cues);
    ProcessBuilder second =
        numbering.launcher(
            program.prove(FaultyDisk.uri(out), cues),
            FaultyDisk.options(FaultyDisk.Stalling.class, FileNames.proof(1)));
    try (Running job = Running.start(second)) {
      job.runUntil(numbering::hasSprung);
      assertThat(job.log()).contains("kept from an earlier run");
    }

    Outcome outcome = shardspark(program.prove(out, cues)).expect(0);
    assertThat(outcome.keptShards()).hasSizeGreaterThan(1);
    program.assertProvedIn(out);
  }

  @Test
  void aCheckpointThatIsDamagedEndsTheRunAndTheNextCutsItAgain() throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "setup");
    List<Object> command = program.prove(out, cues);

    CompletableFuture<Outcome> job = trap.catchJob(() -> shardspark(command, "--master=local[2]"));
    patiently().until(() -> checkpoint("core-2").isPresent());
    Folders.flipBit(checkpoint("core-1").orElseThrow(), 0);
    trap.release();

    job.join().expect(3, "checkpoint-core-1", "removed or damaged");
    assertThat(out.resolve(OutputFolder.WORK)).doesNotExist();
    shardspark(command).expect(0);
    program.assertProvedIn(out);
  }

  @Test
  void aRunThatAnotherOvertakesGetsItsResult() throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "cut-3");
    List<Object> command = program.prove(out, cues);

    try (Running slow = Running.start(Commands.briefLauncher(command))) {
      slow.runUntil(trap::hasSprung);
      shardspark(command).expect(0);
      trap.release();
      slow.outcome().expect(0);
    }

    program.assertProvedIn(out);
  }

  private Optional<Path> checkpoint(String shard) {
    return filesUnder(out).stream()
        .filter(file -> file.getFileName().toString().startsWith("checkpoint-" + shard))
        .findFirst();
  }
}
