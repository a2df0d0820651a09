package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.storage.ObjectStore.HADOOP;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;

/** What runs of a program keep in {@code work/} and {@code unnumbered/}. */
class WorkFolderTest {
  private static final String PROGRAM = "a".repeat(64);
  private static final String OTHER_PROGRAM = "b".repeat(64);
  private static final HadoopFolder RESULT =
      HadoopFolder.at(
          System.getProperty("shardspark.root") + "/prover-core/src/test/resources/cubes-v1",
          HADOOP);

  @TempDir Path out;

  @Test
  void isItsOwnersAlone() throws IOException {
    HadoopFolder work = open(PROGRAM).makeWork();
    work.copyFrom(RESULT, FileNames.KEY, "stdin");

    Path folder = Path.of(work.uri());
    assertThat(Files.getPosixFilePermissions(folder))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(Files.getPosixFilePermissions(folder.resolve("stdin")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aRunThatFailsLeavesAnothersWorkAndTheLastLeavesNothing() {
    OutputFolder first = open(PROGRAM);
    OutputFolder second = open(PROGRAM);
    HadoopFolder ofFirst = first.makeWork();
    HadoopFolder ofSecond = second.makeWork();

    first.close();

    assertThat(ofSecond.exists()).isTrue();
    assertThatThrownBy(() -> ofFirst.create("late", new byte[1])).hasMessageContaining("removed");
    second.close();
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void unnumberedProofsOutlastTheirRunAndAreForItsProgramAlone() {
    HadoopFolder kept;
    try (OutputFolder interrupted = open(PROGRAM)) {
      interrupted.makeWork().create("checkpoint", new byte[1]);
      kept = interrupted.makeUnnumbered();
      kept.create("core-0.proof", new byte[1]);
    }
    assertThat(out.toFile().list()).containsExactly(OutputFolder.UNNUMBERED);
    assertThatThrownBy(() -> open(OTHER_PROGRAM)).hasMessageContaining("holds unnumbered");

    try (OutputFolder resumed = open(PROGRAM)) {
      HadoopFolder unused = resumed.makeWork();
      assertThat(resumed.earlierUnnumbered().values())
          .containsExactly(new ProofPlace.Earlier(kept.uri(), "core-0.proof", true));
      HadoopFolder own = resumed.makeUnnumbered();
      new ProofPlace(
              new ProofPlace.Waiting(resumed.writer(), own.uri(), "core-0.proof"),
              resumed.earlierUnnumbered().get("core-0.proof"))
          .publish(new byte[1], HADOOP);
      assertThat(kept.list()).isEmpty();
      assertThat(own.list()).containsOnlyKeys("core-0.proof");
    }
  }

  @Test
  void aProofThatAppearsAfterItsRunHasEndedIsTakenBack() {
    ProofPlace.Waiting late;
    HadoopFolder folder;
    try (OutputFolder failed = open(PROGRAM)) {
      HadoopFolder unused = failed.makeWork();
      folder = failed.makeUnnumbered();
      folder.create("core-0.proof", new byte[1]);
      late = new ProofPlace.Waiting(failed.writer(), folder.uri(), "core-1.proof");
      failed.discardUnnumbered();
    }
    assertThat(out).isEmptyDirectory();

    // As an upload that was under way brings it back.
    folder.make();
    late.publish(new byte[1], HADOOP);

    assertThat(folder.list()).isEmpty();
  }

  @Test
  void aRunThatIsOvertakenGetsTheOthersResult() throws IOException {
    Files.writeString(out.resolve(OutputFolder.BATCH_DIGEST), PROGRAM + "\n");
    Files.createFile(Files.createDirectory(out.resolve(OutputFolder.WORK)).resolve("stdin"));
    Manifest manifest = Manifest.read(RESULT);
    try (OutputFolder slow = open(PROGRAM)) {
      HadoopFolder work = slow.makeWork();
      try (OutputFolder fast = open(PROGRAM)) {
        HadoopFolder unused = fast.makeWork();
        for (String proof : List.of(FileNames.proof(0), FileNames.proof(1))) {
          fast.folder().copyFrom(RESULT, proof, proof);
        }
        fast.finish(RESULT, manifest);
        assertThat(slow.finishedByAnother(any -> true)).as("while it has its work").isEmpty();
      }

      assertThat(work.exists()).isFalse();
      assertThat(slow.finishedByAnother(any -> false)).as("without what it asks for").isEmpty();
      assertThat(slow.finishedByAnother(any -> true)).contains(manifest);
    }
    assertThat(out.toFile().list()).noneMatch(name -> name.matches("work|\\..*"));
  }

  private OutputFolder open(String digest) {
    OutputFolder folder = new OutputFolder(HadoopFolder.at(out.toUri(), HADOOP), digest);
    folder.requireOwn(2);
    return folder;
  }
}
