package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.storage.ObjectStore.HADOOP;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Sha256;

/** Who gets a folder. Each run writes its number as its result. */
class ClaimTest {
  private static final String PROOF = FileNames.proof(0);
  private static final String TRACE = FileNames.trace(0);

  @TempDir Path work;

  static Stream<Named<BiConsumer<HadoopFolder, Integer>>> kindsOfRun() {
    return Stream.of(
        Named.of("proofs", ClaimTest::prove),
        Named.of("imports", ClaimTest::importBatch),
        Named.of(
            "both",
            (folder, number) -> {
              if (number % 2 == 0) {
                prove(folder, number);
              } else {
                importBatch(folder, number);
              }
            }));
  }

  @ParameterizedTest
  @MethodSource("kindsOfRun")
  void oneWinsWheneverTheSecondComes(BiConsumer<HadoopFolder, Integer> run) {
    boolean overlapped = true;
    for (int request = 0; overlapped; request++) {
      Path folder = work.resolve("at " + request);
      Race race = new Race(number -> run.accept(ObjectStore.at(folder), number));

      overlapped = ObjectStore.interrupt(race.runner(0), request, race.runner(1));

      assertHoldsOnlyResultOf(race.onlyWinner(), folder);
    }
  }

  @ParameterizedTest
  @MethodSource("kindsOfRun")
  void oneOfManyThreadsWins(BiConsumer<HadoopFolder, Integer> run) {
    for (int round = 0; round < 5; round++) {
      Path folder = work.resolve("round " + round);
      Race race = new Race(number -> run.accept(HadoopFolder.at(folder.toUri(), HADOOP), number));

      assertHoldsOnlyResultOf(race.startTogether(8).onlyWinner(), folder);
    }
  }

  @Test
  void aTaskThatOutlivesItsRunNeverWritesIntoTheNextRunsFolder() {
    boolean overlapped = true;
    for (int request = 0; overlapped; request++) {
      Path folder = work.resolve("at " + request);
      OutputFolder failing = claimed(ObjectStore.at(folder), 0);
      Race race =
          new Race(
              number -> {
                if (number == 0) {
                  failing.writer().publish(PROOF, new byte[] {0}, HADOOP);
                } else {
                  failing.close();
                  prove(ObjectStore.at(folder), number);
                }
              });

      overlapped = ObjectStore.interrupt(race.runner(0), request, race.runner(1));

      failing.close();
      if (Files.notExists(folder.resolve(PROOF))) {
        // The task was in the way for a moment, before it found that it was too late.
        race.runner(1).run();
      }
      assertHoldsOnlyResultOf(race.onlyWinner(), folder);
    }
  }

  @Test
  void aRunThatIsKilledAtAnyRequestIsResumed() {
    boolean killed = true;
    for (int request = 0; killed; request++) {
      Path folder = work.resolve("at " + request);
      killed = ObjectStore.kill(() -> prove(ObjectStore.at(folder), 0), request);

      prove(ObjectStore.at(folder), 0);

      assertThat(folder.resolve(PROOF)).hasBinaryContent(new byte[] {0});
    }
  }

  @Test
  void aFolderIsFreeOnceTheLastRunOfItsBatchHasGivenUp() {
    HadoopFolder folder = ObjectStore.at(work);
    OutputFolder first = claimed(folder, 0);
    OutputFolder second = claimed(folder, 0);

    first.close();
    assertThatThrownBy(() -> prove(folder, 1)).hasMessageContaining("a run on another batch");
    second.close();
    prove(folder, 1);

    assertHoldsOnlyResultOf(1, work);
  }

  @Test
  void onlyAClaimOfThisMachineIsKnownToBeDead() throws IOException, InterruptedException {
    HadoopFolder folder = ObjectStore.at(work);
    RunId own = RunId.fresh();
    Process ended = new ProcessBuilder("true").start();
    ended.waitFor();
    Claim elsewhere =
        new Claim(
            folder,
            Claim.FOLDER,
            digest(0),
            new RunId("0".repeat(12), ended.pid(), 1, own.nonce()));
    elsewhere.join();
    elsewhere.of(new RunId(own.place(), ended.pid(), own.started(), own.nonce())).join();
    elsewhere.of(new RunId(own.place(), own.pid(), own.started() - 1, own.nonce())).join();

    assertThatThrownBy(() -> prove(folder, 1)).hasMessageContaining("still going or was killed");
    elsewhere.release();
    prove(folder, 1);

    assertHoldsOnlyResultOf(1, work);
  }

  @Test
  void aKilledImportKeepsItsFolder() {
    HadoopFolder folder = ObjectStore.at(work);
    NewFolder.claim(folder, false).writer().publish(TRACE, new byte[] {0}, HADOOP);

    assertThatThrownBy(() -> importBatch(folder, 1)).hasMessageContaining("was killed");
    assertThatThrownBy(() -> prove(folder, 1)).hasMessageContaining("holds import.claim");
    assertThat(work.toFile().list()).containsExactlyInAnyOrder("import.claim", TRACE);
  }

  @Test
  void aFolderThatABridgeExportsIntoIsTaken() throws IOException {
    Files.createFile(work.resolve(".shardspark-lock"));

    assertThatThrownBy(() -> importBatch(ObjectStore.at(work), 1)).hasMessageContaining("-lock");
    assertThatThrownBy(() -> prove(ObjectStore.at(work), 1)).hasMessageContaining("-lock");
  }

  @Test
  void anImportWhoseFolderWasRemovedLeavesTheNextAlone() throws IOException {
    HadoopFolder folder = ObjectStore.at(work);
    try (NewFolder stalled = NewFolder.claim(folder, false)) {
      Files.delete(work.resolve("import.claim"));
      importBatch(folder, 1);

      assertThatThrownBy(() -> stalled.writer().publish(TRACE, new byte[] {0}, HADOOP))
          .isInstanceOf(BadInputException.class);
    }

    assertHoldsOnlyResultOf(1, work);
  }

  private static void assertHoldsOnlyResultOf(int winner, Path folder) {
    boolean imported = Files.exists(folder.resolve(TRACE));
    assertThat(folder.toFile().list())
        .hasSameElementsAs(imported ? List.of(TRACE) : List.of(PROOF, OutputFolder.BATCH_DIGEST));
    assertThat(folder.resolve(imported ? TRACE : PROOF))
        .hasBinaryContent(new byte[] {(byte) winner});
    if (!imported) {
      assertThat(folder.resolve(OutputFolder.BATCH_DIGEST)).hasContent(digest(winner));
    }
  }

  private static void prove(HadoopFolder folder, int batch) {
    try (OutputFolder out = claimed(folder, batch)) {
      out.writer().publish(PROOF, new byte[] {(byte) batch}, HADOOP);
    }
  }

  private static OutputFolder claimed(HadoopFolder folder, int batch) {
    OutputFolder out = new OutputFolder(folder, digest(batch));
    out.requireOwn(1);
    out.claim();
    return out;
  }

  private static void importBatch(HadoopFolder folder, int batch) {
    try (NewFolder out = NewFolder.claim(folder, false)) {
      out.writer().publish(TRACE, new byte[] {(byte) batch}, HADOOP);
      out.keep();
    }
  }

  private static String digest(int batch) {
    return Sha256.of(new byte[] {(byte) batch});
  }
}
