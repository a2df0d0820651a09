package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.folder.TrustedKey;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.PublicValueRules;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.sp1.testing.BatchWriter;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Files of version 1 stay readable. Never write the fixture again: a new format gets a new one. */
class StoredVersion1Test {
  @Test
  void theKeyHasItsFieldsInOrder() {
    VerifyingKey key = Cubes.BATCH.key();

    assertThat(key.startPc()).containsExactly(1, 2, 3);
    assertThat(key.initialSum()).isEqualTo(IntStream.rangeClosed(4, 17).boxed().toList());
    assertThat(key.untrustedPrograms()).isZero();
    assertThat(
            new TrustedKey(new LocalFolder(Cubes.PATH), FileNames.KEY)
                .isOf(Cubes.BATCH.keyedMachine()))
        .isTrue();
  }

  @Test
  void theMachineHasItsRules() {
    Machine machine = Cubes.BATCH.machine();

    assertThat(machine.name()).isEqualTo("Cubes");
    assertThat(machine.chain()).isEqualTo(Machine.Chain.NONE);
    assertThat(machine.parameters()).isEqualTo(new Parameters(4, 3, 2, 6, 4, 3, 5));
    assertThat(machine.publicValues())
        .extracting(PublicValueRules::count, PublicValueRules::used, PublicValueRules::longestTuple)
        .containsExactly(3, 2, 2);
    assertThat(machine.clusters())
        .containsExactly(Set.of("Cube", "Square"), Set.of("Cube", "Idle", "Square"));
    assertThat(machine.chip("Idle").orElseThrow().air().nodes())
        .containsExactly(new Node(Op.MAIN, 0, 0), new Node(Op.CONST, 5, 0), new Node(Op.SUB, 0, 1));
    assertThat(machine.chip("Square").orElseThrow().air().lookups())
        .containsExactly(new Lookup(7, false, 2, List.of(0, 1)));
  }

  @Test
  void aShardHasItsCells() {
    PackedTrace shard = Cubes.BATCH.readShard(0, ByteBuffer::allocate);

    assertThat(shard.tables())
        .containsExactly(
            new PackedTable("Cube", 7, List.of(4, 8, 32, 0)),
            new PackedTable("Square", 13, List.of(2)));
    assertThat(shard).isEqualTo(Cubes.firstShard().pack());
    assertThat(Cubes.BATCH.shard(1).publicValues()).containsExactly(4, 16, 0);
    assertThat(Cubes.BATCH.shape(1).tables())
        .extracting(ShardShape.Table::height)
        .containsExactly(16, 0, 13);
  }

  @Test
  void theManifestHasItsRecords() {
    String first = Sha256.of(Cubes.bytes(FileNames.proof(0)));
    String second = Sha256.of(Cubes.bytes(FileNames.proof(1)));

    assertThat(Cubes.PROOFS.manifest().shards())
        .containsExactly(
            new Manifest.Shard(
                first,
                41,
                "CPU",
                Map.of("upload", 0.25, "commit", 1.5),
                Map.of("start", 2.0, "end", 4.5),
                new Manifest.Usage("", 2, 5_000_000_000L, 6_000_000_000L)),
            Manifest.Shard.of(second));
  }

  @Test
  void filesThatSayNothingOfTheRunOpen() {
    assertThat(Cubes.PROOFS.manifest().run()).isEqualTo(RunFacts.NONE);
    assertThat(BatchIndex.read(new LocalFolder(Cubes.PATH)).cycles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aProofIsDecodedEncodedAndProvedToTheSameBytes(int shard) {
    byte[] stored = Cubes.bytes(FileNames.proof(shard));
    ShardProof proved = Cubes.prove(Cubes.BATCH.readShard(shard, ByteBuffer::allocate));

    assertThat(ShardProofs.CODEC.encode(Cubes.proof(shard))).isEqualTo(stored);
    assertThat(ShardProofs.CODEC.encode(proved)).isEqualTo(stored);
  }

  @Test
  void theWritersKeepTheFormats(@TempDir Path folder) throws IOException {
    Batch stored = Cubes.BATCH;
    List<PackedTrace> shards =
        List.of(
            stored.readShard(0, ByteBuffer::allocate), stored.readShard(1, ByteBuffer::allocate));

    BatchWriter.write(folder, stored.machine(), stored.key(), Cubes.PREPROCESSED, shards);
    try (OutputStream output = Files.newOutputStream(folder.resolve(FileNames.MANIFEST))) {
      Cubes.PROOFS.manifest().write(output);
    }

    for (String name :
        List.of(FileNames.KEY, FileNames.PREPROCESSED, FileNames.trace(0), FileNames.trace(1))) {
      assertThat(folder.resolve(name)).hasBinaryContent(Cubes.bytes(name));
    }
    Folder written = new LocalFolder(folder);
    assertThat(Batch.open(written).machine())
        .usingRecursiveComparison()
        .isEqualTo(stored.machine());
    assertThat(Manifest.read(written)).isEqualTo(Cubes.PROOFS.manifest());
  }
}
