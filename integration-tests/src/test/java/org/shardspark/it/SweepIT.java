package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;

class SweepIT {
  @TempDir Path inbox;
  @TempDir Path out;

  @Test
  void provesWhatIsCompleteReportsWhatIsBadAndLeavesTheRest() throws IOException {
    Folders.flipBit(batch("1 damaged", 2).resolve(FileNames.trace(1)), -1);
    Path good = batch("2 good", 3);
    Files.delete(batch("3 no index", 1).resolve(FileNames.BATCH_INDEX));
    Path copying = batch("4 copying", 2).resolve(FileNames.trace(1));
    byte[] whole = Files.readAllBytes(copying);
    Files.write(copying, Arrays.copyOf(whole, whole.length - 1));
    batch(".hidden", 1);

    Outcome first = sweep().expect(2, "Not proved: 1 damaged", "does not match its checksum");

    assertThat(first.out().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("1 damaged: failed."),
            line -> assertThat(line).isEqualTo("2 good: proved, 3 shards."),
            line -> assertThat(line).startsWith("3 no index: skipped"),
            line -> assertThat(line).startsWith("4 copying: skipped").contains("truncated"));
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("1 damaged", "2 good");
    Commands.verify(out.resolve("2 good"), good).expect(0);

    Files.write(copying, whole);
    Folders.flipBit(inbox.resolve("1 damaged").resolve(FileNames.trace(1)), -1);

    assertThat(sweep().expect(0).out())
        .contains("1 damaged: proved, 2", "2 good: proved earlier", "4 copying: proved, 2");
  }

  @Test
  void aBatchThatStaysIncompleteIsAFailure() throws IOException {
    Path batch = batch("abandoned", 2);
    Files.delete(batch.resolve(FileNames.trace(0)));
    FileTime anHourAgo = FileTime.from(Instant.now().minus(Duration.ofHours(1)));
    try (Stream<Path> files = Files.walk(batch)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, anHourAgo);
      }
    }

    sweep().expect(2, "Not proved: abandoned", FileNames.trace(0));
    sweep("--settle=2h").expect(0);
  }

  @Test
  void startsNoSparkForABatchThatIsFinishedAndMendsOneThatIsRuined() throws IOException {
    batch("one", 2);
    sweep().expect(0);
    Map<String, String> finished = Folders.contents(out.resolve("one"));

    sweep("--master=no such master").expect(0);
    Files.write(out.resolve("one").resolve(FileNames.proof(1)), new byte[0]);
    Folders.flipBit(out.resolve("one").resolve(FileNames.KEY), 0);
    sweep().expect(0);

    assertThat(Folders.contents(out.resolve("one"))).isEqualTo(finished);
  }

  @Test
  void leavesTheProofsOfAnEarlierBatchOfTheSameName() throws IOException {
    batch("daily", 2);
    sweep().expect(0);
    Map<String, String> before = Folders.contents(out.resolve("daily"));
    batch("daily", 3);

    sweep().expect(2, "holds proofs of another batch");

    assertThat(Folders.contents(out.resolve("daily"))).isEqualTo(before);
  }

  @Test
  void findsEveryBatchWithNoLocaleAsUnderCron() throws IOException {
    String rename = "cd '%s' && mv plain \"$(printf 'caf\\303\\251')\"".formatted(inbox);
    batch("plain", 1);
    Commands.program("sh", "-c", rename).expect(0);
    ProcessBuilder sweep = Commands.briefLauncher("sweep", inbox, "--out", out, "--device=cpu");
    sweep.environment().put("LC_ALL", "C");

    assertThat(Commands.run(sweep).expect(0).out()).contains("caf\u00e9: proved");
  }

  @Test
  void refusesWhatIsNoInbox() throws IOException {
    shardspark("sweep", inbox.resolve("missing"), "--out", out).expect(2, "does not exist");
    shardspark("sweep", batch("one", 1), "--out", out).expect(2, "is one batch");
    shardspark("sweep", inbox, "--out", inbox).expect(2, "a folder of their own");
  }

  private Path batch(String name, int shards) throws IOException {
    return TinyRun.write(inbox.resolve(name), shards);
  }

  private Outcome sweep(Object... options) {
    return shardspark(
        Stream.concat(Stream.of("sweep", inbox, "--out", out, "--device=cpu"), Stream.of(options))
            .toArray());
  }
}
