package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.BatchProgram.filesUnder;
import static org.shardspark.it.Commands.shardspark;
import static org.shardspark.it.Running.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.ProgramRequest;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/** Requests for a program on executors that stay warm, with a {@link BatchBridge}. */
class StreamingIT {
  private static final int SHARDS = 5;
  private static final AtomicInteger DEVICES = new AtomicInteger();
  private static final AtomicInteger KEYS = new AtomicInteger();
  private static BatchProgram program;

  @TempDir Path cues;
  @TempDir Path out;

  /** Counts the devices that open, and the keys that are put on them. */
  public static final class Counting implements UnaryOperator<Backend> {
    @Override
    public Backend apply(Backend backend) {
      DEVICES.incrementAndGet();
      return Fault.intercept(
          Backend.class,
          backend,
          "openResident",
          workspace -> {
            KEYS.incrementAndGet();
            return workspace;
          });
    }
  }

  @BeforeAll
  static void proveTheBatch(@TempDir Path shared) throws IOException {
    program = BatchProgram.in(shared, SHARDS);
  }

  @AfterEach
  void endTheBridges() {
    ExecutorState.WARM.closeIdle();
  }

  @Test
  void shardsAreProvedWhileTheProgramRunsAndItsFilesArePrivate() throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "cut-0");
    Trap lastShard = BatchBridge.trapAt(cues, "expand-0");
    List<Object> command = program.prove(out, cues);

    CompletableFuture<Outcome> job = trap.catchJob(() -> shardspark(command, "--master=local[2]"));
    patiently().until(() -> filesUnder(out.resolve(OutputFolder.UNNUMBERED)).size() == SHARDS - 1);
    trap.release();
    patiently().until(lastShard::hasSprung);
    patiently().until(() -> namesIn(out).noneMatch(name -> name.startsWith("stdin")));
    patiently().until(() -> checkpointsIn(out) == 1);
    assertThat(filesUnder(out.resolve(OutputFolder.WORK)))
        .allSatisfy(
            file ->
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------"));
    lastShard.release();

    Outcome outcome = job.join().expect(0, "/?] shard core-", "[5/5]");
    assertThat(outcome.out()).contains("ran for 500 cycles");
    assertThat(outcome.err()).containsOnlyOnce("guest: it runs");
    program.assertProvedIn(out);
  }

  /** With one slot, which execution must not keep while it waits. */
  @Test
  void aRunTenTimesAsLongHoldsNoMoreCheckpoints(@TempDir Path other) throws IOException {
    BatchProgram longer = BatchProgram.in(other, 10 * SHARDS);

    try (JavaSparkContext spark = start("local[1]")) {
      for (BatchProgram each : List.of(program, longer)) {
        Path folder = Files.createTempDirectory(out, null);
        List<Long> counts = new ArrayList<>();
        request(spark, each, each, folder, line -> counts.add(checkpointsIn(folder)));

        assertThat(Collections.max(counts)).isBetween(1L, 3L);
        each.assertProvedIn(folder);
      }
    }
  }

  @Test
  void aSecondRequestForAProgramSetsNothingUp(@TempDir Path other) throws IOException {
    BatchProgram input = BatchProgram.in(other, SHARDS + 1);
    DEVICES.set(0);
    KEYS.set(0);

    try (JavaSparkContext spark = start("local[1]")) {
      request(spark, program, program, out.resolve("first"), line -> {});
      Object machine = warmMachine();
      int earlierSteps = BatchBridge.steps(cues).size();

      request(spark, program, input, out.resolve("second"), line -> {});

      assertThat(BatchBridge.steps(cues).stream().skip(earlierSteps))
          .contains("halt")
          .doesNotContain("setup", "load");
      assertThat(List.of(DEVICES.get(), KEYS.get())).containsExactly(1, 1);
      assertThat(warmMachine()).isSameAs(machine);
    }
    input.assertProvedIn(out.resolve("second"));
  }

  @Test
  void aGuestThatKillsItsBridgeHarmsNoOtherRequest(@TempDir Path other) throws IOException {
    BatchProgram crashing = BatchProgram.in(other, SHARDS + 2);
    Trap crash = BatchBridge.trapAt(cues, "cut-" + (SHARDS + 1));
    Trap hold = BatchBridge.trapAt(cues, "expand-0");

    // Each request gets half the slots, and needs three to cut that far while no shard is proved.
    try (JavaSparkContext spark = start("local[6]")) {
      List<String> lines = new CopyOnWriteArrayList<>();
      CompletableFuture<Manifest> sound =
          hold.catchJob(() -> request(spark, program, program, out.resolve("sound"), lines::add));
      CompletableFuture<Manifest> crashed =
          crash.catchJob(() -> request(spark, program, crashing, out.resolve("crash"), line -> {}));
      crash.victim().destroyForcibly();
      assertThatThrownBy(crashed::join).hasMessageContaining("died with exit code 137");
      hold.release();

      sound.join();
      request(spark, program, program, out.resolve("later"), lines::add);
      assertThat(lines).noneMatch(line -> line.contains("failed"));
    }
    program.assertProvedIn(out.resolve("sound"));
    assertThat(filesUnder(out.resolve("crash").resolve(OutputFolder.WORK))).isEmpty();
  }

  /** The checkpoints wait for a shard that never ends, so only the scout can come to the fault. */
  @Test
  void aLateFaultIsFoundWithoutProvingWhatComesBeforeAndLeavesTheFolderFree(@TempDir Path other)
      throws IOException {
    BatchProgram faulty = BatchProgram.in(other, 20);
    Files.createFile(faulty.batch().resolve(BatchBridge.FAULT));
    Trap unused = BatchBridge.trapAt(cues, "expand-3");

    Outcome outcome = shardspark(faulty.prove(out, cues), "--master=local[2]");

    outcome.expect(2, "shard core-0", "Execution: The guest has trapped.");
    assertThat(BatchBridge.steps(cues)).doesNotContain("halt");
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void aRunThatIsRefusedLeavesTheProofsOfAnEarlierOne(@TempDir Path other) throws IOException {
    Trap trap = BatchBridge.trapAt(cues, "cut-0");
    List<Object> command = program.prove(out, cues);
    CompletableFuture<Outcome> job =
        trap.catchJob(
            () -> shardspark(command, "--master=local[2]", "--conf=spark.task.maxFailures=1"));
    patiently()
        .until(
            () ->
                checkpointsIn(out) == 0
                    && !filesUnder(out.resolve(OutputFolder.UNNUMBERED)).isEmpty());
    trap.victim().destroyForcibly();
    job.join().expect(3);
    List<Path> proofs = filesUnder(out);
    Path older = Files.writeString(other.resolve("bridge"), "#!/bin/sh\nexit 2\n");
    assertThat(older.toFile().setExecutable(true)).isTrue();

    shardspark(command, "--conf=" + Settings.BRIDGE + "=" + older).expect(2, "another release");

    assertThat(filesUnder(out)).isNotEmpty().containsExactlyInAnyOrderElementsOf(proofs);
  }

  @Test
  void onAClusterASecondRequestFindsTheExecutorThatHasItsSetup() throws IOException {
    Path again =
        Files.write(
            cues.resolve("again"), List.of("--elf=" + program.file(), "--stdin=" + program.file()));

    shardspark(
            "bench",
            "program",
            program.prove(out, cues).stream().skip(1).toList(),
            "--requests=2",
            "--then=" + again,
            "--master=local-cluster[2,1,1024]",
            "--conf=spark.scheduler.minRegisteredResourcesRatio=1",
            "--conf=spark.locality.wait=60s",
            Commands.JARS,
            Commands.BRIEF_EXECUTORS)
        .expect(0);

    assertThat(BatchBridge.steps(cues)).containsOnlyOnce("setup");
    program.assertProvedIn(out.resolve("3"));
  }

  @Test
  void splitShardsAreStreamedToo() throws IOException {
    shardspark(program.prove(out, cues), "--master=local[2]", "--split=2").expect(0);

    program.assertProvedIn(out);
  }

  private JavaSparkContext start(String master) throws IOException {
    SparkConf conf =
        new SparkConf()
            .set(Settings.DEVICE, "cpu")
            .set(Settings.BRIDGE, BatchBridge.script(cues).toString())
            .set("spark.task.maxFailures", "1");
    return new JavaSparkContext(master, "streaming", FaultPlugin.addTo(conf, Counting.class));
  }

  private static Manifest request(
      JavaSparkContext spark, BatchProgram elf, BatchProgram input, Path folder, Watcher lines) {
    Guest guest =
        new Guest(
            Guest.File.of(at(elf.file())),
            List.of(Guest.File.of(at(input.file()))),
            null,
            List.of(),
            1000);
    return new ProgramRequest(guest, at(folder), Goal.CORE, SparkSettings.of(spark.getConf()))
        .run(new SparkScheduler(spark), lines);
  }

  /** From a folder that does not have it. */
  private Object warmMachine() {
    SetupDigests digests = BatchIndex.read(at(program.batch())).setup();
    try (Lease<Setup> setup = ExecutorState.WARM.setup(digests, new FolderReader(at(cues), ""))) {
      return setup.get().keyedMachine();
    }
  }

  private static long checkpointsIn(Path folder) {
    return namesIn(folder).filter(name -> name.startsWith("checkpoint")).count();
  }

  private static Stream<String> namesIn(Path folder) {
    return filesUnder(folder.resolve(OutputFolder.WORK)).stream()
        .map(file -> file.getFileName().toString());
  }

  private static HadoopFolder at(Path path) {
    return HadoopFolder.at(path.toUri(), new Configuration());
  }
}
