package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;

/** {@code prove --elf} on a guest that prints, takes several inputs, or goes wrong. */
class GuestIT {
  /** The first input of {@code faulty_guest.c}. */
  enum Conduct {
    GREET,
    STORE_THROUGH_NULL,
    TRAP,
    COUNT_FOR_EVER,
    PRINT_FOR_EVER,
    CLAIM_A_PROOF,
    STORE_FOR_EVER
  }

  @TempDir static Path shared;
  @TempDir Path work;

  @BeforeAll
  static void compileTheGuest() {
    Bridge unused = Bridge.orSkip();
    Path source = Commands.ROOT.resolve("integration-tests/src/test/c/faulty_guest.c");
    Commands.program(
            "make",
            "-C",
            Commands.ROOT.resolve("examples/guests"),
            "OUT=" + shared,
            "VPATH=" + source.getParent(),
            "SYMBOLS=yes",
            elf())
        .expect(0);
  }

  @Test
  void eachStdinIsABufferAndWhatItPrintsIsShownOnce() throws IOException {
    Path second = Files.write(work.resolve("second"), new byte[24]);

    shardspark(arguments(Conduct.GREET), "--stdin", second)
        .expect(2, second.toString(), "--stdin-format sp1", "--stdin-format bytes");
    Outcome outcome =
        shardspark(arguments(Conduct.GREET), "--stdin", second, "--stdin-format=bytes").expect(0);

    assertThat(out().resolve(FileNames.OUTPUT)).hasBinaryContent(new byte[] {24});
    assertThat(outcome.err()).containsOnlyOnce("guest: hello\nguest: with no line break\n");
    assertThat(outcome.out()).doesNotContain("hello");
  }

  @ParameterizedTest
  @CsvSource({
    "STORE_THROUGH_NULL, null pointer",
    "TRAP, trapped",
    "COUNT_FOR_EVER, --max-cycles",
    "CLAIM_A_PROOF, another proof"
  })
  void aFaultIsTheGuestsAndLeavesNothing(Conduct conduct, String cause) throws IOException {
    Outcome outcome = shardspark(arguments(conduct), "--max-cycles=3000000").expect(2);

    String message = outcome.err().substring(outcome.err().indexOf("shardspark: "));
    assertThat(message)
        .contains(elf().toString(), "go_wrong")
        .contains(cause)
        .containsPattern("pc 0x\\p{XDigit}+")
        .containsPattern("first words\n.*last words\n");
    assertThat(outcome.failedAttempts()).isZero();
    assertThat(outcome.err()).doesNotContain("Proving");
    assertThat(out()).isEmptyDirectory();
  }

  @Test
  void theLogHasAnEnd() throws IOException {
    Outcome outcome =
        shardspark(arguments(Conduct.PRINT_FOR_EVER), "--max-cycles=3000000")
            .expect(2, "guest: and more", "--max-cycles");

    // The guest has printed over 10 MB.
    assertThat(outcome.err().length()).isLessThan(3 << 19);
  }

  @Test
  void checkpointsNeverFillTheDisk() throws IOException {
    HardenedHost host = HardenedHost.orSkip(work);
    ProcessBuilder launcher =
        Commands.launcherProcess(
            arguments(Conduct.STORE_FOR_EVER), "--conf=" + Settings.SHARD_CELLS + "=33554432");
    String onASmallDisk =
        "mount -t tmpfs -o size=32m tmpfs \"$0\" && \"$@\"; code=$?; ls -A \"$0\"; exit $code";
    launcher
        .command()
        .addAll(0, List.of("sh", "-c", onASmallDisk, Files.createDirectory(out()).toString()));

    // The host's temporary folder is noexec, so the bridge has also had to move.
    Outcome outcome = Commands.run(host.enter(launcher)).expect(3, "would fill", "--max-cycles");

    assertThat(outcome.failedAttempts()).isZero();
    assertThat(outcome.out()).as("the files that are left").isEmpty();
  }

  @Test
  void aProgramForAnotherMachineIsRefusedByName() {
    shardspark(
            "prove",
            "--elf",
            Commands.ROOT.resolve("examples/openvm/guest.elf"),
            "--out",
            out(),
            "--conf=" + Settings.BRIDGE + "=" + Bridge.orSkip().program())
        .expect(2, "guest.elf", "32-bit", "shardspark-openvm");
  }

  @SuppressWarnings("EnumOrdinal")
  private List<Object> arguments(Conduct conduct) throws IOException {
    Path first = Files.writeString(work.resolve("first"), Integer.toString(conduct.ordinal()));
    return List.of(
        "prove",
        "--elf",
        elf(),
        "--stdin",
        first,
        "--out",
        out(),
        "--device=cpu",
        "--conf=" + Settings.BRIDGE + "=" + Bridge.orSkip().program());
  }

  private Path out() {
    return work.resolve("proofs");
  }

  private static Path elf() {
    return shared.resolve("faulty_guest.elf");
  }
}
