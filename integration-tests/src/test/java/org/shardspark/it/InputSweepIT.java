package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;

/** {@code sweep --elf}, with a {@link BatchBridge}. Each input holds the path of a batch. */
class InputSweepIT {
  @TempDir Path work;
  @TempDir Path inbox;
  @TempDir Path out;
  private Path program;
  private Path small;

  @BeforeEach
  void writeTheProgram() throws IOException {
    small = TinyRun.write(work.resolve("small"), 2);
    program = Files.writeString(inbox.resolve("program.elf"), small.toString());
  }

  @Test
  void aSmallInputPassesALargeOneAndTheVerdictsKeepTheirOrder() throws IOException {
    Path large = TinyRun.write(work.resolve("large"), 4);
    input("block-9", large);
    input("block-10", small);
    input("block-11.part", small);
    input(".block-12.swp", small);
    Files.createDirectory(inbox.resolve("done"));
    Commands.program("mkfifo", inbox.resolve("pipe").toString()).expect(0);
    Trap trap = BatchBridge.trapAt(work, "cut-3");
    List<Object> command = sweep("--master=local[4]");

    CompletableFuture<Outcome> sweep = trap.catchJob(() -> shardspark(command));
    Running.patiently()
        .until(() -> Files.exists(out.resolve("block-10").resolve(FileNames.MANIFEST)));
    assertThat(out.resolve("block-9").resolve(FileNames.MANIFEST)).doesNotExist();
    trap.release();

    assertThat(sweep.join().expect(0, "block-9: Proving 4 shards").out().lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("block-9: proved, 4 shards."),
            line -> assertThat(line).isEqualTo("block-10: proved, 2 shards."),
            line -> assertThat(line).startsWith("block-11.part: skipped"),
            line -> assertThat(line).startsWith("done: skipped"),
            line -> assertThat(line).startsWith("pipe: skipped"));
    Commands.verify(out.resolve("block-9"), large).expect(0);
    Commands.verify(out.resolve("block-10"), small).expect(0);
  }

  @Test
  void aFaultIsReportedByEverySweepAndTriedAgainOnlyWithAnotherInput() throws IOException {
    Path faulty = TinyRun.write(work.resolve("faulty"), 1);
    Files.createFile(faulty.resolve(BatchBridge.FAULT));
    input("bad", faulty);
    input("good", small);

    JsonNode first = items(shardspark(sweep("--json")).expect(2, "Not proved: bad", "trapped"));
    assertThat(first.findValuesAsText("state")).containsExactly("faulted", "proved");
    assertThat(first.at("/0/reason").asText()).contains("The guest has trapped.");
    assertThat(first.at("/1/seconds").asDouble()).isPositive();
    assertThat(Path.of(URI.create(first.at("/1/proofs").asText()))).isEqualTo(out.resolve("good"));

    JsonNode second = items(shardspark(sweep("--json", "--master=none")).expect(2, "trapped"));
    assertThat(second.findValuesAsText("state")).containsExactly("faulted", "provedEarlier");
    assertThat(second.at("/0/reason")).isEqualTo(first.at("/0/reason"));

    input("bad", small);
    input("good", faulty);
    Map<String, String> proved = Folders.contents(out.resolve("good"));
    JsonNode third = items(shardspark(sweep("--json")).expect(2, "Not proved: good"));
    assertThat(third.findValuesAsText("state")).containsExactly("proved", "failed");
    assertThat(Folders.contents(out.resolve("good"))).isEqualTo(proved);
    Commands.verify(out.resolve("bad"), small).expect(0);
  }

  @Test
  void aBridgeThatCannotLoadIsNoFaultOfTheInput() throws IOException {
    input("one", small);
    Path stranger = Files.writeString(work.resolve("stranger"), "#!/bin/sh\necho hello\n");
    List<Object> command =
        sweep("--json", "--master=local[1,1]", "--conf=" + Settings.BRIDGE + "=" + stranger);
    assertThat(items(shardspark(command)).findValuesAsText("state")).containsExactly("failed");
    assertThat(BatchProgram.filesUnder(out)).isEmpty();
  }

  @Test
  void refusesOptionsThatDoNotFitAnInbox() throws IOException {
    shardspark(sweep("--stdin", program)).expect(2, "Leave out --stdin");
    shardspark(sweep("--settle=1m")).expect(2, "is for batches");
    shardspark(sweep("--max-cycles=0")).expect(2, "1 or more");
    shardspark("sweep", inbox, "--out", out, "--max-cycles=9").expect(2, "with --elf");
  }

  /** It has long been at rest. */
  private void input(String name, Path batch) throws IOException {
    Files.setLastModifiedTime(
        Files.writeString(inbox.resolve(name), batch.toString()), FileTime.fromMillis(0));
  }

  private List<Object> sweep(Object... options) throws IOException {
    String bridge = "--conf=" + Settings.BRIDGE + "=" + BatchBridge.script(work);
    return Stream.concat(
            Stream.of("sweep", inbox, "--elf", program, "--out", out, "--device=cpu", bridge),
            Stream.of(options))
        .toList();
  }

  private static JsonNode items(Outcome outcome) throws IOException {
    JsonNode report = new ObjectMapper().readTree(outcome.out());
    assertThat(report.get("format").asText()).isEqualTo("shardspark-sweep");
    return report.get("items");
  }
}
