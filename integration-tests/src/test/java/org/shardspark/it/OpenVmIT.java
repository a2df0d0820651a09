package org.shardspark.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.prove;
import static org.shardspark.it.Commands.shardspark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.Shardspark;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.format.TraceFile;
import org.shardspark.internal.testing.machines.SegmentSample;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.trace.PackedTrace;

/** Every command on OpenVM's stored batches. It needs no bridge. */
class OpenVmIT {
  private static final Path MIXTURE = Segments.MIXTURE;
  private static final String PROOF = FileNames.proof(0);

  /** The guest's commitment at the stacking height 19, by OpenVM's {@code compute_exe_commit}. */
  private static final String PROGRAM_KEY =
      "0x0029484ce0a4c72e0271f798de13f0931894bf8c7e6d4c70277ab7a6736dc62e";

  /** The count of events, 20, and their checksum, which is still 0. */
  private static final String OUTPUT = "14" + "00".repeat(31);

  @TempDir Path work;

  @Test
  void theExampleIsCheckedProvedVerifiedAndInspected() throws IOException {
    Path example = Segments.EXAMPLE;

    assertThat(shardspark("check", example).expect(0).out()).startsWith("Checked 1 shard");
    shardspark("prove", example, "--out", work, "--device=auto").expect(0, "[1/1] shard 0");

    assertThat(shardspark("verify", work, "--key", example.resolve(FileNames.KEY)).expect(0).out())
        .contains("Verified 1 shard", "RV32IM");
    assertThat(shardspark("verify", work, "--program-key", PROGRAM_KEY).expect(0).out())
        .contains("program key  " + PROGRAM_KEY, "output       " + OUTPUT);
    assertThat(Shardspark.verify(work.toString(), new Configuration()).publicValues(0))
        .containsEntry("exit_code", 0)
        .containsEntry("is_terminate", 1)
        .containsKey("final_root[7]");
    assertThat(shardspark("inspect", work).expect(0).out())
        .contains("Security  100 bits round by round", "VmConnector");
    JsonNode proved = inspect(work);
    assertThat(proved.get("system").asText()).isEqualTo("openvm");
    assertThat(proved.at("/shards/0/chips"))
        .isNotEmpty()
        .isEqualTo(inspect(example).at("/shards/0/chips"));
    assertThat(proved.at("/shards/0/memoryBytes").asLong())
        .isGreaterThan(Integer.BYTES * proved.get("cells").asLong())
        .isGreaterThanOrEqualTo(proved.at("/shards/0/leanMemoryBytes").asLong());
    assertThat(proved.at("/shards/0/millis").fieldNames())
        .toIterable()
        .contains("upload", "commit", "logup-gkr", "zerocheck", "reduction", "whir")
        .doesNotContain("basefold");
    assertThat(Folders.manifest(work).shards().get(0).cells())
        .isEqualTo(proved.get("cells").asLong());
    assertTheProgramKeyLeavesNothingToTheProver(work);
    assertTheOutputNeedsItsPath(work);
  }

  @Test
  void verifyHoldsOpenVmsProofToTheTrustedKeyAndToItsBytes() throws IOException {
    Commands.verify(MIXTURE, MIXTURE).expect(0);
    for (Path other : List.of(Segments.EXAMPLE, Commands.EXAMPLE)) {
      shardspark("verify", MIXTURE, "--key", other.resolve(FileNames.KEY))
          .expect(1, "holds proofs of another program");
    }

    Folders.rearrange(MIXTURE, work, List.of(0));
    Path output = Files.writeString(work.resolve(FileNames.OUTPUT), "anything");
    Commands.verify(work, MIXTURE).expect(1, "vouch for none");
    Files.delete(output);
    Folders.flipBit(work.resolve(PROOF), -Integer.BYTES);
    Folders.relist(Folders.manifest(MIXTURE), work, 1);
    Commands.verify(work, MIXTURE).expect(1, PROOF, "stage whir");
  }

  @Test
  void aMachinesNameCannotOverwriteItsDigestOnATerminal() throws IOException {
    Path batch = work.resolve("batch");
    Path proofs = work.resolve("proofs");
    FileUtils.copyDirectory(MIXTURE.toFile(), batch.toFile());
    String escapes = Matcher.quoteReplacement("\\r\\u001b[2K\\n");
    Folders.editMachine(batch, text -> text.replaceFirst("\"name\":\"", "$0" + escapes));
    prove(batch, proofs).expect(0);

    assertThat(Commands.verify(proofs, batch).expect(0).out())
        .hasLineCount(4)
        .contains("Shard 0 shows public[0] = ")
        .doesNotContain("[2K");
    assertThat(shardspark("inspect", proofs).expect(0).out()).contains("(??[2K?");
  }

  @Test
  void aRunKeepsAGoodProofAndMakesADamagedOneAgain() throws IOException {
    prove(MIXTURE, work).expect(0);
    List<String> first = Folders.proofDigests(work);
    assertThat(prove(MIXTURE, work).expect(0).keptShards()).containsExactly(0);

    Folders.flipBit(work.resolve(PROOF), -Integer.BYTES);

    assertThat(prove(MIXTURE, work).expect(0).keptShards()).isEmpty();
    assertThat(Folders.proofDigests(work)).isEqualTo(first);
    Commands.verify(work, MIXTURE).expect(0);
  }

  @ParameterizedTest
  @CsvSource({
    "Fibonacci, Constraint 2 fails on row 1 of chip Fibonacci",
    "DummyInteraction-1, on bus 0 does not balance"
  })
  void anInvalidTraceIsBlamedAndNotRetried(String chip, String cause) throws IOException {
    Path batch = spoiled(work.resolve("batch"), chip);
    Path out = work.resolve("proofs");

    shardspark("check", batch).expect(1, "Shard 0", cause);
    assertThat(prove(batch, out).expect(1, "Shard 0", cause).failedAttempts()).isZero();
    assertThat(out.resolve(PROOF)).doesNotExist();
  }

  @Test
  void aFailureOfTheDeviceReachesTheDriverWithItsPlace() {
    prove(
            MIXTURE,
            work,
            "--master=local-cluster[1,1,1024]",
            Commands.JARS,
            WhirFault.OPTION,
            "--conf=spark.task.maxFailures=1")
        .expect(3, "Shard 0: stage whir: WHIR round 1: ", WhirFault.MESSAGE);

    assertThat(work.resolve(PROOF)).doesNotExist();
  }

  @Test
  void aSweepTakesBatchesOfBothSystems() throws IOException {
    Path inbox = work.resolve("inbox");
    Path out = work.resolve("proofs");
    FileUtils.copyDirectory(MIXTURE.toFile(), inbox.resolve("openvm").toFile());
    FileUtils.copyDirectory(
        MIXTURE.resolveSibling("cubes-v1").toFile(), inbox.resolve("sp1").toFile());

    assertThat(shardspark("sweep", inbox, "--out", out, "--device=auto").expect(0).out())
        .contains("openvm: proved, 1 shard.", "sp1: proved, 2 shards.");

    assertThat(shardspark("sweep", inbox, "--out", out).expect(0).out())
        .contains("openvm: proved earlier.");
    Commands.verify(out.resolve("openvm"), MIXTURE).expect(0);
  }

  @Test
  void aSplitIsRefusedBeforeAnythingIsWritten() {
    String refusal = "Shards of the proof system openvm cannot be split. Leave out --split";

    prove(MIXTURE, work, "--split=2", "--master=local[2]").expect(2, refusal);
    shardspark("bench", "--shard", "mixture=" + MIXTURE, "--split=2", "--device=cpu")
        .expect(2, refusal);

    assertThat(work).isEmptyDirectory();
  }

  @Test
  void benchTimesEachStage() {
    assertThat(shardspark("bench", "--shard", "mixture=" + MIXTURE, "--runs=1").expect(0).out())
        .containsPattern("commit .*, logup-gkr .*, zerocheck .*, reduction .*, whir .*; upload");
  }

  private void assertTheProgramKeyLeavesNothingToTheProver(Path proofs) throws IOException {
    Path seeded = Folders.rearrange(proofs, work.resolve("seeded"), List.of(0));
    Path key = seeded.resolve(FileNames.KEY);
    Files.writeString(key, Files.readString(key).replaceFirst("\\[\\d+", "[1"));
    Manifest listed = Folders.manifest(proofs);
    String digest = Sha256.of(Files.readAllBytes(key));
    Folders.relist(new Manifest(listed.machineDigest(), digest, listed.shards()), seeded, 1);
    shardspark("verify", seeded, "--program-key", PROGRAM_KEY).expect(1, "no known zkVM");

    // A program's root, opened at twice its height, has zeros in its last four columns.
    Path taller = Folders.rearrange(proofs, work.resolve("taller"), List.of(0));
    byte[] bytes = Files.readAllBytes(taller.resolve(PROOF));
    List<Ext> instruction =
        SegmentSample.proof(proofs, 0).zerocheck().openings().stream()
            .filter(parts -> parts.size() > 1)
            .findFirst()
            .orElseThrow()
            .get(1);
    BinaryWriter lastFour = new BinaryWriter();
    instruction.subList(5, 9).forEach(lastFour::ext);
    int start =
        new String(bytes, ISO_8859_1).indexOf(new String(lastFour.toByteArray(), ISO_8859_1));
    Arrays.fill(bytes, start, start + lastFour.toByteArray().length, (byte) 0);
    Files.write(taller.resolve(PROOF), bytes);
    Folders.relist(listed, taller, 1);
    shardspark("verify", taller).expect(1, "its program may have another height");
    Commands.verify(taller, taller, "--program-key", PROGRAM_KEY).expect(1, "another height");
  }

  private void assertTheOutputNeedsItsPath(Path proofs) throws IOException {
    Path bare = Folders.rearrange(proofs, work.resolve("bare"), List.of(0));
    assertThat(shardspark("verify", bare).expect(0).out()).contains("output       not proved");
    Files.copy(proofs.resolve(FileNames.OUTPUT), bare.resolve(FileNames.OUTPUT));
    shardspark("verify", bare).expect(1, FileNames.OUTPUT_PATH, "missing");
    Files.copy(proofs.resolve(FileNames.OUTPUT_PATH), bare.resolve(FileNames.OUTPUT_PATH));
    Folders.flipBit(bare.resolve(FileNames.OUTPUT), -1);
    shardspark("verify", bare).expect(1, "is not the output that the program committed");

    Path manifest = proofs.resolve(FileNames.MANIFEST);
    Files.writeString(manifest, Files.readString(manifest).replace(OUTPUT, "00".repeat(32)));
    shardspark("verify", proofs).expect(1, "an output that the program did not commit to");
  }

  /** The mixture, with a cell in row 2 of a chip increased. */
  private static Path spoiled(Path batch, String chip) throws IOException {
    FileUtils.copyDirectory(MIXTURE.toFile(), batch.toFile());
    PackedTrace trace = Segments.spoil(SegmentSample.read(MIXTURE).shards().get(0), chip, 2, 0);
    try (OutputStream shard = Files.newOutputStream(batch.resolve(FileNames.trace(0)));
        OutputStream index = Files.newOutputStream(batch.resolve(FileNames.BATCH_INDEX))) {
      String digest = TraceFile.write(Channels.newChannel(shard), trace);
      index.write(
          new BatchIndex(BatchIndex.read(new LocalFolder(MIXTURE)).setup(), List.of(digest))
              .bytes());
    }
    return batch;
  }

  private static JsonNode inspect(Path folder) throws IOException {
    return new ObjectMapper().readTree(shardspark("inspect", folder, "--json").expect(0).out());
  }
}
