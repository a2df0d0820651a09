package org.shardspark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.shardspark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.Inspection;
import org.shardspark.Proofs;
import org.shardspark.Shardspark;
import org.shardspark.Trust;
import org.shardspark.internal.audit.OutputAudit;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.sp1.testing.StoredCompressed;
import org.shardspark.internal.storage.HadoopFolder;

/** The README's command, at SP1's production parameters. */
class ExampleIT {
  /**
   * Of the example's one proof, on any device. It changes only when the example is exported again.
   */
  static final String PROOF_DIGEST =
      "e8c8e41aa6a252fa41b8d45b052c98f59cfaaa9023f05eeee57af305bda691a1";

  /** What SP1's {@code vk.bytes32()} gives for the example's key. */
  static final String PROGRAM_KEY =
      "0x00a5a705791fcc3db31e7921e1d34255857faa9f4d6700cab81bd2807dfb7f22";

  private static final Path KEY = Commands.EXAMPLE.resolve(FileNames.KEY);

  @TempDir static Path proofs;

  @BeforeAll
  static void proveThroughTheLauncher() {
    Outcome outcome =
        Commands.launcher(
            Commands.ROOT, "prove", "examples/fibonacci", "--out", proofs, "--device=cpu");

    assertThat(outcome.expect(0, "proves on the CPU", "[1/1] shard 0").out())
        .startsWith("Proved and verified 1 shard");
  }

  @Test
  void theProofIsAlwaysTheSameBytes() throws IOException {
    assertThat(Folders.contents(proofs)).containsEntry(FileNames.proof(0), PROOF_DIGEST);
  }

  @Test
  void ourVerifierAcceptsAndSaysWhatWasProved() throws IOException {
    byte[] output = Files.readAllBytes(Commands.EXAMPLE.resolve(FileNames.OUTPUT));

    assertThat(shardspark("verify", proofs, "--key", KEY).expect(0).out())
        .contains(
            "Verified 1 shard at 100 bits of security",
            "program key  " + PROGRAM_KEY,
            "output       " + HexFormat.of().formatHex(output) + "\n",
            "(SP1 6.10.0 RISC-V)");
    Proofs verified = Shardspark.verify(proofs.toString(), new Configuration());
    assertThat(verified.programKey()).contains(PROGRAM_KEY);
    assertThat(verified.output().orElseThrow()).isEqualTo(output);
    assertThat(verified.securityBits()).isEqualTo(100);
    shardspark("verify", proofs, "--program-key", "0x" + "0".repeat(64))
        .expect(1, "another program");
    shardspark("verify", proofs, "--program-key", "0x12").expect(2, "64 hexadecimal digits");
  }

  @Test
  void anOutputIsTheCommittedOneOrIsSaidToBeAbsent(@TempDir Path copy) throws IOException {
    Folders.rearrange(proofs, copy, List.of(0));
    String digest = Sha256.of(Files.readAllBytes(proofs.resolve(FileNames.OUTPUT)));

    Proofs verified =
        Shardspark.verify(
            copy.toString(), Trust.zkVms().withProgramKey(PROGRAM_KEY), new Configuration());
    assertThat(verified.output()).isEmpty();
    assertThat(verified.statement()).contains("output       absent", digest);

    Files.writeString(copy.resolve(FileNames.OUTPUT), "another");
    assertThatThrownBy(verified::output).hasMessageContaining("is not the output");
  }

  @Test
  void theRunsFactsAreShownAndTheCyclesAreSaidToBeUnproved(@TempDir Path copy) throws IOException {
    RunFacts facts = restate(copy, text -> text);
    String output = facts.output().orElseThrow();
    assertThat(facts.programKey()).contains(PROGRAM_KEY);
    assertThat(facts.outputDigest()).contains(Sha256.of(HexFormat.of().parseHex(output)));

    Proofs verified = Shardspark.verify(copy.toString(), new Configuration());
    assertThat(verified.cycles()).hasValue(1234);
    assertThat(verified.statement()).containsPattern("cycles +1,234 .*not proved");

    Files.copy(proofs.resolve(FileNames.OUTPUT), copy.resolve(FileNames.OUTPUT));
    Inspection inspection = verified.inspect();
    assertThat(inspection.cycles()).hasValue(1234);
    assertThat(inspection.programKey()).contains(PROGRAM_KEY);
    assertThat(inspection.output().orElseThrow()).asHexString().isEqualToIgnoringCase(output);
    assertThat(inspection.toString().lines())
        .contains("Program   " + PROGRAM_KEY, "Cycles    1,234", "Output    " + output);
    assertThat(inspect(copy).get("cycles").asLong()).isEqualTo(1234);
    assertThat(inspect(Commands.EXAMPLE).get("programKey").asText()).isEqualTo(PROGRAM_KEY);

    Files.write(copy.resolve(FileNames.OUTPUT), new byte[RunFacts.MAX_OUTPUT_BYTES + 1]);
    assertThat(inspect(copy).has("output")).isFalse();
    assertThat(shardspark("inspect", copy).expect(0).out()).contains("1,025 bytes, in output.bin");
  }

  @ParameterizedTest
  @CsvSource({"programKey, a program key", "outputDigest, a digest of", "output, an output"})
  void aManifestThatMisstatesTheRunIsRejected(String member, String claim, @TempDir Path copy)
      throws IOException {
    RunFacts unused =
        restate(
            copy,
            text -> text.replaceFirst("(\"%s\" ?: ?\"\\w+)\\w\\w\"".formatted(member), "$1ff\""));

    shardspark("verify", copy).expect(1, "manifest.json states " + claim);
  }

  /** Copies the proofs without their output, and edits a manifest that has all facts. */
  private static RunFacts restate(Path copy, UnaryOperator<String> edit) throws IOException {
    Manifest listed = Folders.manifest(Folders.rearrange(proofs, copy, List.of(0)));
    Batch batch = Batch.open(new LocalFolder(Commands.EXAMPLE));
    RunFacts facts =
        OutputAudit.checkedFacts(
            HadoopFolder.at(proofs.toString(), new Configuration()),
            batch.setup(),
            batch.shard(0).publicValues(),
            OptionalLong.of(1234));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    new Manifest(listed.machineDigest(), listed.keyDigest(), facts, listed.shards()).write(file);
    Files.writeString(copy.resolve(FileNames.MANIFEST), edit.apply(file.toString(UTF_8)));
    return facts;
  }

  /** A witness of 16 bits of grinding is also one of 1 bit, so the true proof still verifies. */
  @Test
  void aWeakerMachineUnderSp1sNameIsNotSp1s(@TempDir Path copy) throws IOException {
    Folders.rearrange(proofs, copy, List.of(0));
    Folders.editProofsMachine(
        copy, text -> text.replace("\"queryGrindingBits\":16", "\"queryGrindingBits\":1"));
    Commands.verify(copy, copy).expect(0);

    shardspark("verify", copy).expect(2, "no known zkVM");
    shardspark("verify", copy, "--key", KEY).expect(1, "no known zkVM");
    shardspark("verify", copy, "--program-key", PROGRAM_KEY).expect(1, "no known zkVM");
  }

  @Test
  void aCompressedProofBesideThemIsVerifiedToo(@TempDir Path copy) throws IOException {
    Folders.rearrange(proofs, copy, List.of(0));
    Files.write(copy.resolve(FileNames.COMPRESSED), StoredCompressed.bytes());
    assertThat(shardspark("verify", copy).expect(0).out()).contains("verified too compressed.bin");
    byte[] startOfGroth16 = {3, 0, 0, 0, 75};
    Files.write(copy.resolve(FileNames.PROOF), startOfGroth16);
    shardspark("verify", copy).expect(1, "proof.bin is rejected", "no copy of groth16.bin");
    Files.write(copy.resolve(FileNames.GROTH16), startOfGroth16);

    shardspark("verify", copy).expect(2, "groth16.bin holds a Groth16 proof", "not verified");
    assertThatThrownBy(() -> Shardspark.verify(copy.toString(), new Configuration()))
        .hasMessageContaining("not verified");
    assertThat(inspect(copy).get("programKey").asText()).isEqualTo(PROGRAM_KEY);

    Folders.flipBit(copy.resolve(FileNames.COMPRESSED), 1 << 20);
    shardspark("verify", copy).expect(1, "compressed.bin is rejected");
  }

  @Test
  void sp1sVerifiersJudgeThemWithTheirCompressedProof(@TempDir Path copy) throws IOException {
    Bridge bridge = Bridge.orSkip();
    Folders.rearrange(proofs, copy, List.of(0));
    Path compressed = Files.write(copy.resolve(FileNames.COMPRESSED), StoredCompressed.bytes());

    assertThat(bridge.verify("fibonacci", copy).expect(0).out())
        .contains("SP1 accepts 1 shard", "SP1 accepts compressed.bin");

    Folders.flipBit(compressed, -20);
    bridge.verify("fibonacci", copy).expect(1, "compressed.bin is rejected: SP1's SDK");
  }

  @Test
  void inspectShowsTheBatchsChipsAndTheTimeOfEachStage() throws IOException {
    JsonNode proved = inspect(proofs).at("/shards/0");

    assertThat(proved.get("chips"))
        .isNotEmpty()
        .isEqualTo(inspect(Commands.EXAMPLE).at("/shards/0").get("chips"));
    assertThat(proved.get("millis").fieldNames())
        .toIterable()
        .contains(
            "read", "prove", "commit", "logup-gkr", "zerocheck", "basefold", "verify", "write");
  }

  private static JsonNode inspect(Path folder) throws IOException {
    return new ObjectMapper().readTree(shardspark("inspect", folder, "--json").expect(0).out());
  }
}
