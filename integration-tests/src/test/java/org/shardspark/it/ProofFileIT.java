package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.shardspark.internal.sp1.testing.StoredCompressed.OUTPUT;
import static org.shardspark.internal.sp1.testing.StoredCompressed.PROGRAM_KEY;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.ProofFile;
import org.shardspark.Shardspark;
import org.shardspark.ShardsparkException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.sp1.testing.StoredCompressed;

/** A compressed proof's file before the command line and the API. {@link ExampleIT} has folders. */
class ProofFileIT {
  private static final String OTHER_KEY = "0x" + "0".repeat(64);

  @TempDir Path work;
  private Path file;

  @BeforeEach
  void writeTheFile() throws IOException {
    file = Files.write(work.resolve(FileNames.PROOF), StoredCompressed.bytes());
  }

  @Test
  void theLauncherPrintsItsOutput() {
    Outcome outcome =
        Commands.launcher(work, "verify", FileNames.PROOF, "--program-key", PROGRAM_KEY);

    assertThat(outcome.expect(0).out().lines())
        .containsExactly(
            "Verified a compressed proof at 100 bits of security",
            "  program key  " + PROGRAM_KEY,
            "  output       " + OUTPUT,
            "  machine      SP1 6.10.0 RISC-V");
  }

  @Test
  void aKeyMayBeGivenAsItWasPastedOrAsAFile() {
    for (String key :
        List.of(
            PROGRAM_KEY.toUpperCase(Locale.ROOT),
            PROGRAM_KEY.substring(2),
            " '" + PROGRAM_KEY + "'\r\n")) {
      shardspark("verify", file.toUri(), "--program-key", key).expect(0);
    }
    Path key = Commands.EXAMPLE.resolve(FileNames.KEY);
    shardspark("verify", file, "--key", key).expect(0);
    shardspark("verify", file, "--key", key, "--program-key", OTHER_KEY)
        .expect(2, "different programs");
  }

  @Test
  void aMistakeIsExitTwo() throws IOException {
    Path machine = Commands.EXAMPLE.resolve(FileNames.MACHINE);
    Path groth16 = Files.write(work.resolve("groth16.bin"), new byte[] {3, 0, 0, 0, 75});

    assertThat(shardspark("verify", file).expect(2, "--program-key").out()).isEmpty();
    shardspark("verify", file, "--program-key", PROGRAM_KEY.substring(0, 60))
        .expect(2, "the whole of it");
    verify(file, "--machine", machine).expect(2, "Leave out --machine");
    verify(work.resolve("absent.bin")).expect(2, "absent.bin: it is missing");
    verify(machine).expect(2, "no compressed or wrap proof");
    verify(groth16).expect(2, "a Groth16 proof", "shardspark-sp1 verify");
  }

  @Test
  void aProofOfAnotherProgramOrADamagedOneIsExitOne() throws IOException {
    assertThat(
            shardspark("verify", file, "--program-key", OTHER_KEY)
                .expect(1, "another program")
                .out())
        .isEmpty();
    Folders.flipBit(file, -20);
    verify(file).expect(1, file + " is rejected", "The output is not");
    Files.write(file, Arrays.copyOf(StoredCompressed.bytes(), 1 << 20));
    verify(file).expect(1, file + " is rejected", "truncated");
  }

  @Test
  void aProofWithNoOutputSaysSo() throws IOException {
    Files.write(file, StoredCompressed.proof().root().encode());

    assertThat(verify(file).expect(0).out())
        .contains("absent", Sha256.of(HexFormat.of().parseHex(OUTPUT)));
  }

  @Test
  void theApiTakesBytesOrALocation() {
    ProofFile ofBytes = ProofFile.verify(StoredCompressed.bytes(), PROGRAM_KEY);
    ProofFile ofPath = ProofFile.verify(file.toString(), PROGRAM_KEY, new Configuration());

    assertThat(ofBytes.mode()).isEqualTo("compressed");
    assertThat(ofBytes.output().map(HexFormat.of()::formatHex)).contains(OUTPUT);
    assertThat(ofBytes.outputDigest()).isEqualTo(Sha256.of(ofBytes.output().orElseThrow()));
    assertThat(ofPath.statement()).isEqualTo(ofBytes.statement()).contains(PROGRAM_KEY);
    assertThat(failure(() -> ProofFile.verify(StoredCompressed.bytes(), OTHER_KEY)).kind())
        .isEqualTo(ShardsparkException.Kind.INVALID);
    assertThat(failure(() -> ProofFile.verify(new byte[0], PROGRAM_KEY)).kind())
        .isEqualTo(ShardsparkException.Kind.BAD_INPUT);
    assertThat(failure(() -> Shardspark.verify(file.toString(), new Configuration())))
        .hasMessageContaining("verifyFile");
  }

  private static ShardsparkException failure(ThrowingCallable call) {
    return catchThrowableOfType(ShardsparkException.class, call);
  }

  private static Outcome verify(Path place, Object... options) {
    return shardspark("verify", place, "--program-key", PROGRAM_KEY, List.of(options));
  }
}
