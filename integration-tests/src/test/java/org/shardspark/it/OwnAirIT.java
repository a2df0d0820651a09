package org.shardspark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.ownair.OwnChip;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.testing.machines.OwnSample;

/** Proofs of users' own AIRs, before our verifier and upstream's. */
class OwnAirIT {
  @TempDir Path work;

  static Stream<OwnSample> samples() {
    Map<String, List<int[]>> oneRow = Map.of("main", List.of(new int[] {3}, new int[] {9}));
    OwnMachine square = OwnSample.single("y - x^2", "0");
    return Stream.of(
        OwnSample.cubes("sp1"),
        OwnSample.cubes("openvm"),
        OwnSample.fibonacci(),
        OwnSample.buses(20),
        OwnSample.of(square, oneRow),
        OwnSample.of(OwnSample.single("y^4 - x^8"), oneRow));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"cubes | offset = 9, unread = 0", "fibonacci | start = 4, result = 5"})
  void verifyHoldsAFolderToAMachine(String name, String shown) throws IOException {
    Path batch = OwnSample.STORED.resolve(name);
    Path other = OwnSample.STORED.resolve(name.equals("cubes") ? "fibonacci" : "cubes");
    Commands.prove(batch, proofs()).expect(0);

    for (Path machine : List.of(Path.of(batch + ".json"), batch.resolve(FileNames.MACHINE))) {
      assertThat(verify(machine).expect(0).out()).endsWith("Shard 1 shows " + shown + "\n");
    }
    verify(Path.of(other + ".json")).expect(1, "Name the machine that was proved");
    verify(other.resolve(FileNames.MACHINE)).expect(1, "Name the machine that was proved");
    verify(save(stricter(OwnSample.stored(name)))).expect(1, "has other constraints");
    verify(work.resolve("absent.json")).expect(2, "absent.json");
  }

  @Test
  void theProverDoesNotChooseTheField() throws IOException {
    Commands.prove(OwnSample.cubes("openvm").write(work.resolve("batch")), proofs()).expect(0);
    Path machine = OwnSample.STORED.resolve("cubes.json");

    verify(machine).expect(1, "it is of the system openvm");
    shardspark(
            "verify",
            proofs(),
            "--machine",
            machine,
            "--system",
            "openvm",
            "--key",
            proofs().resolve(FileNames.KEY))
        .expect(0);
  }

  @ParameterizedTest
  @MethodSource("samples")
  void upstreamAcceptsTheProofsForThatMachineAlone(OwnSample sample) throws IOException {
    Path bridge = bridgeOrSkip(new OwnBatch(sample.machine()).system());
    Path batch = sample.write(work.resolve("batch"));
    Function<Path, Outcome> keyed =
        machine -> upstream(bridge, machine, "--key", batch.resolve(FileNames.KEY));
    shardspark("prove", batch, "--out", proofs(), "--device=auto").expect(0);

    assertThat(keyed.apply(save(sample.machine())).expect(0).out())
        .contains("accepts " + sample.shards().size() + " shard", "security     100 bits")
        .doesNotContain(sample.machine().name());
    keyed.apply(batch.resolve(FileNames.MACHINE)).expect(0);
    keyed.apply(save(stricter(sample.machine()))).expect(1, "has other constraints");
    for (Path machine : List.of(save(sample.machine()), batch.resolve(FileNames.MACHINE))) {
      upstream(bridge, machine).expect(sample.preprocessed().isEmpty() ? 0 : 2);
    }

    Folders.flipBit(proofs().resolve(FileNames.proof(0)), 1000);
    Folders.relist(Folders.manifest(proofs()), proofs(), sample.shards().size());
    keyed.apply(save(sample.machine())).expect(1, "shard-00000.proof is rejected");
  }

  /** The prover's table has -1 in place of 0, which the shards do not use. */
  @ParameterizedTest
  @ValueSource(strings = {"sp1", "openvm"})
  void theProverDoesNotChooseAPreprocessedTable(String system) throws IOException {
    Path bridge = bridgeOrSkip(system);
    OwnSample cubes = OwnSample.cubes(system);
    OwnSample honest =
        new OwnSample(cubes.machine(), cubes.preprocessed(), cubes.shards().subList(1, 2));
    Path machine = save(honest.machine());
    Path key = honest.write(work.resolve("honest")).resolve(FileNames.KEY);
    int minusOne = new OwnBatch(honest.machine()).field().negate(1);
    int[] table = OwnSample.column(8, row -> row == 0 ? minusOne : row);
    OwnSample forged =
        new OwnSample(honest.machine(), Map.of("range table", List.of(table)), honest.shards());
    Commands.prove(forged.write(work.resolve("forged")), proofs()).expect(0);

    upstream(bridge, machine).expect(2, "Add --key", "shardspark verify --preprocessed");
    upstream(bridge, machine, "--key", key).expect(1, "is not the key of " + key);
  }

  /** The proofs are sound under the batch's key, which was made for a file with another name. */
  @ParameterizedTest
  @ValueSource(strings = {"sp1", "openvm"})
  void theKeyMustBindTheMachine(String system) throws IOException {
    Path bridge = bridgeOrSkip(system);
    OwnSample sample =
        OwnSample.of(
            OwnSample.single("y - x^2").withSystem(system),
            Map.of("main", List.of(new int[] {3}, new int[] {9})));
    Path batch = sample.write(work.resolve("batch"));
    Folders.editMachine(batch, json -> json.replace("Single", "Another"));
    Commands.prove(batch, proofs()).expect(0);
    Path machine = save(sample.machine());

    upstream(bridge, machine).expect(1, "is not the key of " + machine);
    upstream(bridge, machine, "--key", batch.resolve(FileNames.KEY)).expect(1, "was made for");
  }

  @Test
  void sp1sBridgeShowsPublicValuesUnderTheCallersNamesAndNoOutput() throws IOException {
    Path bridge = Bridge.orSkip().program();
    Path key = OwnSample.STORED.resolve("cubes").resolve(FileNames.KEY);
    Commands.prove(OwnSample.STORED.resolve("cubes"), proofs()).expect(0);
    Path machine =
        save(OwnJson.parse(OwnJson.print(OwnSample.stored("cubes")).replace("offset", "shift")));

    assertThat(upstream(bridge, machine, "--key", key).expect(0).out())
        .endsWith("Shard 0 shows shift = 5, unread = 6\nShard 1 shows shift = 9, unread = 0\n");
    Files.writeString(proofs().resolve(FileNames.OUTPUT), "anything");
    upstream(bridge, machine, "--key", key).expect(1, "output.bin is backed by no proof");
  }

  /** SP1's own verifier has no such rule. The second shard has no flags. */
  @Test
  void sp1sBridgeRejectsAShardThatLacksARequiredChip() throws IOException {
    Path bridge = Bridge.orSkip().program();
    Commands.prove(OwnSample.STORED.resolve("cubes"), proofs()).expect(0);
    Path machine = work.resolve("required.json");
    try (var input =
        new GZIPInputStream(Files.newInputStream(proofs().resolve(FileNames.MACHINE)))) {
      String json = new String(input.readAllBytes(), UTF_8);
      Files.writeString(machine, json.replace(": \"flags\",", ": \"flags\", \"required\": true,"));
    }
    Manifest listed = Folders.manifest(proofs());
    String digest = Sha256.of(Files.readAllBytes(machine));
    Folders.relist(new Manifest(digest, listed.keyDigest(), listed.shards()), proofs(), 2);

    Path key = OwnSample.STORED.resolve("cubes").resolve(FileNames.KEY);
    upstream(bridge, machine, "--key", key)
        .expect(1, "shard-00001.proof is rejected: it has no rows of the chip \"flags\"");
  }

  /** Its first chip has one more constraint. */
  private static OwnMachine stricter(OwnMachine machine) {
    List<OwnChip> chips = new ArrayList<>(machine.chips());
    OwnChip first = chips.get(0);
    List<OwnChip.Formula> constraints = new ArrayList<>(first.constraints());
    constraints.add(new OwnChip.Formula("more", first.columns().get(0)));
    chips.set(
        0,
        new OwnChip(
            first.name(),
            first.columns(),
            first.preprocessedColumns(),
            first.definitions(),
            constraints,
            first.lookups()));
    return new OwnMachine(
        machine.name(), machine.system(), machine.publicValues(), machine.links(), chips);
  }

  private Outcome verify(Path machine) {
    return shardspark(
        "verify", proofs(), "--machine", machine, "--key", proofs().resolve(FileNames.KEY));
  }

  private Outcome upstream(Path bridge, Path machine, Object... options) {
    return Commands.program(bridge, "verify", "--machine", machine, List.of(options), proofs());
  }

  private static Path bridgeOrSkip(String system) {
    return system.equals("sp1") ? Bridge.orSkip().program() : OpenVmBridge.orSkip().program();
  }

  private Path save(OwnMachine machine) throws IOException {
    return Files.writeString(work.resolve("machine.json"), OwnJson.print(machine));
  }

  private Path proofs() {
    return work.resolve("proofs");
  }
}
