package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.testing.machines.SegmentSample;

/** Fresh batches before both provers and both verifiers. Ours uses the card if there is one. */
class OpenVmBridgeIT {
  private final OpenVmBridge bridge = OpenVmBridge.orSkip();

  @TempDir Path work;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fibonacci",
        "fibonacci-one-row",
        "interactions",
        "cached",
        "preprocessed",
        "preprocessed-cached",
        "self-interaction",
        "mixture",
        "mixture-short",
        "mixture-one-row",
        "absent",
        "mixture-app",
        "mixture-leaf"
      })
  void aFixture(String name) {
    bridge.exportFixture(name, batch()).expect(0);

    proveWithBoth();

    bridge.verifyFixture(name, ours()).expect(0);
  }

  @ParameterizedTest
  @CsvSource({"mixture-no-skip, 0", "mixture-wide-skip, 6"})
  void aFixturePastTheLimitsIsRefused(String name, int logSkip) {
    bridge.exportFixture(name, batch()).expect(0);

    Commands.prove(batch(), ours()).expect(2, "logSkip is " + logSkip + ", outside 2 to 5");
  }

  @Test
  void keccak() {
    bridge.exportFixture("keccak", batch(), "--permutations=2").expect(0);

    proveWithBoth();

    bridge.verifyFixture("keccak", ours()).expect(0);
  }

  @Test
  void aRunOfThreeSegments() throws IOException {
    bridge.exportGuest(Files.writeString(work.resolve("input"), "13"), batch()).expect(0);

    proveWithBoth();

    assertThat(bridge.verifyGuest(ours()).expect(0).out())
        .contains("OpenVM accepts 3 shards", "output       0d000000");
    assertThat(Commands.prove(batch(), ours()).expect(0).keptShards())
        .containsExactlyInAnyOrder(0, 1, 2);
    assertTheProgramGivesTheSameFiles();
    assertBothReject("0 1", "the program has not halted");
    assertBothReject("1 2", "Shard 0 does not fit");
    assertBothReject("0 2", "Shard 1 does not fit");
  }

  private void assertTheProgramGivesTheSameFiles() throws IOException {
    Path out = work.resolve("program");
    List<Object> prove =
        List.of("prove", bridge.guestOptions(), "--input=0x013133", "--out", out, "--device=auto");
    shardspark(prove).expect(0, "Proving 3 shards");
    Map<String, String> files = Folders.contents(out);
    Map<String, String> ofBatch = Folders.contents(ours());
    Stream.of(files, ofBatch)
        .forEach(all -> all.keySet().removeAll(List.of(FileNames.MANIFEST, "batch.digest")));
    assertThat(files).isEqualTo(ofBatch).containsKeys(FileNames.OUTPUT, FileNames.OUTPUT_PATH);
    assertThat(Folders.manifest(out).run()).isEqualTo(Folders.manifest(ours()).run());

    for (String name : List.of(FileNames.MANIFEST, FileNames.OUTPUT, FileNames.OUTPUT_PATH)) {
      Files.delete(out.resolve(name));
    }
    assertThat(shardspark(prove).expect(0).keptShards()).containsExactlyInAnyOrder(0, 1, 2);
    assertThat(Folders.contents(out)).containsAllEntriesOf(files);
    bridge.save(out, work.resolve("guest.app.proof")).expect(0);
  }

  private void proveWithBoth() {
    Path theirs = work.resolve("theirs");
    shardspark("check", batch()).expect(0);
    shardspark("prove", batch(), "--out", ours(), "--device=auto").expect(0);
    bridge.prove(batch(), theirs).expect(0);
    Commands.verify(theirs, batch()).expect(0);
    assertSameBytesFromTheWitnessesOf(theirs);
  }

  private void assertSameBytesFromTheWitnessesOf(Path theirs) {
    Batch batch = Batch.open(new LocalFolder(batch()));
    try (Backend backend = OpenVmBridge.device(work);
        ShardProver prover =
            batch
                .keyedMachine()
                .openProver(backend, batch.readPreprocessed(ByteBuffer::allocate))) {
      for (int shard = 0; shard < batch.shardCount(); shard++) {
        ProofOptions options =
            ProofOptions.DEFAULT.withWitnesses(SegmentSample.proof(theirs, shard).witnesses());
        byte[] proof =
            prover.prove(batch.readShard(shard, ByteBuffer::allocate), options).proof().encode();

        assertThat(theirs.resolve(FileNames.proof(shard))).hasBinaryContent(proof);
      }
    }
  }

  private void assertBothReject(String shards, String cause) throws IOException {
    Path copy = Folders.rearrange(ours(), work.resolve(shards), Folders.order(shards));

    shardspark("verify", copy).expect(1, cause);
    bridge.verifyGuest(copy).expect(1);
  }

  private Path batch() {
    return work.resolve("batch");
  }

  private Path ours() {
    return work.resolve("ours");
  }
}
