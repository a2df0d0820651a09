package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.Columns;
import org.shardspark.Proofs;
import org.shardspark.Shardspark;
import org.shardspark.ShardsparkException;
import org.shardspark.Table;
import org.shardspark.Trust;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.testing.machines.OwnSample;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** Provers that choose a machine, a key or a fixed table to suit a false claim. */
class TrustIT {
  private static final OwnMachine SQUARE = OwnSample.single("y - x^2");
  private static final OwnMachine ACCOUNT =
      OwnJson.parse(
          """
          {"format": "shardspark-air", "version": 1, "name": "Account", "chips": [
            {"name": "account", "columns": ["balance"],
             "lookups": [{"send": "small", "values": ["balance"]}]},
            {"name": "range", "columns": ["uses"], "preprocessedColumns": ["value"],
             "lookups": [{"receive": "small", "values": ["value"], "multiplicity": "uses"}]}]}
          """);

  @TempDir Path work;

  @Test
  void aMachineWithoutItsConstraintsProvesNothing() throws IOException {
    assertNotTrusted(
        10, text -> text.replaceAll("(\"constraint(s|Names)\" ?: ?)\\[[^]]*]", "$1[]"));
  }

  @Test
  void aMachineWithOneQueryProvesNothing() throws IOException {
    assertNotTrusted(9, text -> text.replaceFirst("(\"queries\" ?: ?)124", "$11"));
  }

  @Test
  void withoutPreprocessedColumnsTheMachineOrTheKeyIsEnough() throws IOException {
    Path batch = square(9);
    Path proofs = prove(batch);
    Path machine = save(SQUARE);

    assertThat(shardspark("verify", proofs, "--machine", machine).expect(0).out())
        .startsWith("Verified 1 shard at 100 bits of security")
        .doesNotContain("program key", "Single");
    shardspark("verify", proofs, "--machine", batch.resolve(FileNames.MACHINE)).expect(0);
    shardspark("verify", proofs, "--key", batch.resolve(FileNames.KEY)).expect(0);
    shardspark("verify", proofs).expect(2, "--machine", "--key");
    shardspark("verify", proofs, "--program-key", ExampleIT.PROGRAM_KEY).expect(1, "no known zkVM");
    shardspark("verify", proofs, "--machine", machine, "--preprocessed", "main=" + machine)
        .expect(2, "has no preprocessed columns");
  }

  /** The offsets are in the start pc, the initial sum's spare words, and the last flag. */
  @ParameterizedTest
  @ValueSource(ints = {0, 64, 100})
  void noPartOfAKeyIsTheProversChoice(int offset) throws IOException {
    Path batch = square(9);
    Path key = batch.resolve(FileNames.KEY);
    Path index = batch.resolve(FileNames.BATCH_INDEX);
    String before = Sha256.of(Files.readAllBytes(key));
    Folders.flipBit(key, offset);
    Files.writeString(
        index, Files.readString(index).replace(before, Sha256.of(Files.readAllBytes(key))));
    Path proofs = prove(batch);

    shardspark("verify", proofs, "--machine", save(SQUARE)).expect(1, "the key was made for");
    shardspark("verify", proofs, "--machine", batch.resolve(FileNames.MACHINE))
        .expect(1, "not made for this machine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sp1", "openvm"})
  void anOverdraftNeedsTheVerifiersTableToAllowIt(String system) throws IOException {
    OwnMachine machine = ACCOUNT.withSystem(system);
    Field field = new OwnBatch(machine).field();
    Path batch = account(machine, field.negate(16)).write(work.resolve("batch"));
    Path proofs = prove(batch);
    String honest = table("honest", "value\n0\n1\n2\n3\n");
    String generous = table("generous", "id,value\n4,-16\n1,0\n2,1\n3,2\n");

    for (Path file : List.of(save(machine), batch.resolve(FileNames.MACHINE))) {
      List<Object> verify = List.of("verify", proofs, "--machine", file);
      shardspark(verify).expect(2, "[range]", "--preprocessed", "--key");
      shardspark(verify, "--preprocessed", honest).expect(1, "other preprocessed columns");
      shardspark(verify, "--preprocessed", generous, "--order-by", "id").expect(0);
    }
    List<Object> verify = List.of("verify", proofs, "--key", batch.resolve(FileNames.KEY));
    shardspark(verify).expect(0);
    shardspark(verify, "--preprocessed", honest).expect(1, "other preprocessed columns");
    shardspark(verify, "--preprocessed", table("longer", "value\n0\n1\n2\n-16\n0\n")).expect(1);
    shardspark(verify, "--preprocessed", table("empty", "value\n")).expect(2, "has no rows");
    shardspark(verify, "--preprocessed", honest, generous).expect(2, "given twice");
    shardspark(verify, "--preprocessed", "account=x").expect(2, "none of the machine's");

    Folders.editProofsMachine(proofs, text -> text.replace("Account", "Other"));
    shardspark(verify).expect(1, "the key was made for");
    shardspark(verify, "--machine", save(machine)).expect(1, "the key was made for");
  }

  @Test
  void aProversNameIsNotShownAsTheMachines() throws IOException {
    String name = "SP1 6.10.0 RISC-V";
    OwnMachine named = new OwnMachine(name, "", List.of(), List.of(), SQUARE.chips());
    Path proofs = prove(OwnSample.of(named, row(9)).write(work.resolve("batch")));

    Proofs verified = verify(proofs, Trust.zkVms().withMachine(save(SQUARE).toString()));

    assertThat(verified.programKey()).isEmpty();
    assertThat(verified.output()).isEmpty();
    assertThat(verified.statement()).contains("(Single)").doesNotContain(name);
    assertThat(verified.inspect().machineName()).isEqualTo("Single");
    assertThat(verified.inspect().isKnownZkVm()).isFalse();
    assertThat(shardspark("inspect", proofs).expect(0).out())
        .contains("no known zkVM")
        .doesNotContain(name);
    assertThat(shardspark("inspect", proofs, "--json").expect(0).out()).doesNotContain(name);
    assertThatThrownBy(() -> Shardspark.verify(proofs.toString(), new Configuration()))
        .isInstanceOfSatisfying(
            ShardsparkException.class,
            failure -> assertThat(failure.kind()).isEqualTo(ShardsparkException.Kind.BAD_INPUT));
  }

  /** OpenVM made this key, and some of its columns are cached. */
  @Test
  void anExportFromPlonky3IsHeldToTheVerifiersTables() {
    Path stored = Segments.MIXTURE;
    PackedTrace fixed = Batch.open(new LocalFolder(stored)).readPreprocessed(ByteBuffer::allocate);
    Trust trust = Trust.zkVms().withMachine(stored.resolve(FileNames.MACHINE).toString());
    for (int table = 0; table < fixed.tables().size(); table++) {
      trust = trust.withPreprocessed(fixed.tables().get(table).chip(), column(fixed, table, 0));
    }
    Trust other = trust.withPreprocessed(fixed.tables().get(0).chip(), column(fixed, 0, 1));

    assertThat(verify(stored, trust).shardCount()).isEqualTo(1);
    assertThatThrownBy(() -> verify(stored, other)).hasMessageContaining("other preprocessed");
    assertThatThrownBy(() -> verify(stored, other.withPreprocessed("?", column(fixed, 0, 0))))
        .hasMessageContaining("Give a table for each, and for no other");
    shardspark("verify", stored, "--key", stored.resolve(FileNames.KEY)).expect(1, "Plonky3");
  }

  @Test
  void aMachineThatRunsProgramsNeedsAKeyUnlessItIsKnown() throws IOException {
    Path batch = TinyRun.write(work.resolve("batch"), 1);
    Path proofs = prove(batch);

    shardspark("verify", proofs, "--machine", batch.resolve(FileNames.MACHINE))
        .expect(2, "only a key says which");
    assertThat(Commands.verify(proofs, batch).expect(0).out()).doesNotContain("program key");
  }

  @ParameterizedTest
  @CsvSource({"0, output       empty", "20000, '0000... (20000 bytes, all in output.bin)'"})
  void aStatementIsShortWhateverTheOutput(int length, String shown) throws IOException {
    byte[] output = new byte[length];
    byte[] digest = HexFormat.of().parseHex(Sha256.of(output));
    List<Integer> values = new ArrayList<>(TinyRun.shards(1).get(0).publicValues());
    for (int i = 0; i < digest.length; i++) {
      PublicField.OUTPUT_DIGEST.of(values).set(i, Byte.toUnsignedInt(digest[i]));
    }
    List<PackedTrace> shards = List.of(TinyRun.shard(values, 0));
    Path batch = TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, shards);
    Path proofs = prove(batch);
    Files.write(proofs.resolve(FileNames.OUTPUT), output);

    assertThat(Commands.verify(proofs, batch).expect(0).out())
        .contains(shown)
        .hasSizeLessThan(3000);
  }

  /** The proofs are valid for the edited machine, under the key of the true one. */
  private void assertNotTrusted(int y, UnaryOperator<String> edit) throws IOException {
    Path honest = square(y);
    Path forged = Folders.copy(honest, work.resolve("forged"));
    Folders.editMachine(forged, edit);
    Path proofs = prove(forged);
    Commands.verify(proofs, forged).expect(0);

    shardspark("verify", proofs).expect(2, "its prover may have chosen any constraints");
    shardspark("verify", proofs, "--key", honest.resolve(FileNames.KEY))
        .expect(1, "is not the one that the key was made for");
    shardspark("verify", proofs, "--machine", save(SQUARE)).expect(1, "machine is not that of");
    Commands.verify(proofs, honest).expect(1, "machine is not that of");
  }

  private Path square(int y) throws IOException {
    return OwnSample.of(SQUARE, row(y)).write(work.resolve("batch"));
  }

  private static Map<String, List<int[]>> row(int y) {
    return Map.of("main", List.of(new int[] {3}, new int[] {y}));
  }

  private static OwnSample account(OwnMachine machine, int balance) {
    Map<String, List<int[]>> tables =
        Map.of("account", List.of(new int[] {balance}), "range", List.of(new int[] {0, 0, 0, 1}));
    return new OwnSample(
        machine,
        Map.of("range", List.of(new int[] {0, 1, 2, balance})),
        List.of(new OwnSample.Shard(tables, List.of())));
  }

  private static Table column(PackedTrace fixed, int table, int added) {
    PackedColumn column = fixed.columns().get(table).get(0);
    int[] cells = IntStream.range(0, column.height()).map(row -> column.get(row) + added).toArray();
    return Table.of(new Columns().add("preprocessed[0]", cells));
  }

  private String table(String name, String text) throws IOException {
    return "range=" + Files.writeString(work.resolve(name + ".csv"), text);
  }

  private Path save(OwnMachine machine) throws IOException {
    return Files.writeString(work.resolve("machine.json"), OwnJson.print(machine));
  }

  private static Proofs verify(Path proofs, Trust trust) {
    return Shardspark.verify(proofs.toString(), trust, new Configuration());
  }

  /** A batch of one shard, without Spark. */
  private Path prove(Path folder) throws IOException {
    Batch batch = Batch.open(new LocalFolder(folder));
    Path proofs = Files.createDirectory(work.resolve("proofs"));
    for (String name : List.of(FileNames.KEY, FileNames.MACHINE)) {
      Files.copy(folder.resolve(name), proofs.resolve(name));
    }
    try (Backend cpu = new CpuBackend(Runtime.getRuntime().availableProcessors());
        ShardProver prover =
            batch.keyedMachine().openProver(cpu, batch.readPreprocessed(ByteBuffer::allocate))) {
      PackedTrace shard = batch.readShard(0, ByteBuffer::allocate);
      Files.write(
          proofs.resolve(FileNames.proof(0)),
          prover.prove(shard, ProofOptions.DEFAULT).proof().encode());
    }
    Folders.relist(new Manifest(batch.machineDigest(), batch.keyDigest(), List.of()), proofs, 1);
    return proofs;
  }
}
