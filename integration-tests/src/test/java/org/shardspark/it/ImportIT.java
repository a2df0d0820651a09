package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.storage.RunId;
import org.shardspark.internal.testing.machines.OwnSample;

/** The command, on tables that need no Spark. */
class ImportIT {
  private static final Path EXAMPLE = Commands.ROOT.resolve("examples/own-air");
  private static final String MACHINE =
      """
      {"format": "shardspark-air", "version": 1, "name": "Shifts", "publicValues": ["k"], "chips": [
        {"name": "main", "columns": ["x", "y"],
         "constraints": [{"name": "shift", "zero": "y - x - k"}],
         "lookups": [{"send": "shifts", "values": ["y - x + 4"]}]},
        {"name": "table", "columns": ["uses"], "preprocessedColumns": ["value"],
         "lookups": [{"receive": "shifts", "values": ["value"], "multiplicity": "uses"}]}]}
      """;
  private static final Map<String, String> FILES =
      Map.of(
          "main.csv", "s,i,x,y\n1,10,7,9\n0,10,2,3\n0,9,-1,0\n1,9,0x10,18\n",
          "table.csv", "s,uses,value\n0,1,5\n1,0,5\n",
          "uses.csv", "s,uses\n0,1\n1,0\n",
          "values.csv", "value\n5\n",
          "public.csv", "s,k\n1,2\n0,1\n");
  private static final String OPTIONS =
      "--trace main=@main.csv table=@table.csv --shard-column s --order-by main=i";

  @TempDir Path work;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.writeString(work.resolve("machine.json"), MACHINE);
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Files.writeString(work.resolve(file.getKey()), file.getValue());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sp1", "openvm"})
  void rowsGoToTheirShardsInTheirOrder(String system) throws IOException {
    OwnMachine machine = OwnJson.parse(MACHINE).withSystem(system);
    int minusOne = system.equals("sp1") ? 0x7f000000 : 0x78000000;
    OwnSample sample =
        new OwnSample(
            machine,
            Map.of("table", List.of(new int[] {5})),
            List.of(
                shard(new int[] {minusOne, 2}, new int[] {0, 3}, 1, 1),
                shard(new int[] {16, 7}, new int[] {18, 9}, 0, 2)));
    Map<String, String> expected = Folders.contents(sample.write(work.resolve("expected")));
    String options = OPTIONS + " --public-values @public.csv --system " + system;

    Outcome outcome = run(options, "joined").expect(0);
    run(options.replace("table.csv", "uses.csv") + " --preprocessed table=@values.csv", "apart")
        .expect(0);

    assertThat(outcome.out()).startsWith("Imported 6 rows in 2 shards for " + system);
    assertThat(Folders.contents(work.resolve("joined"))).isEqualTo(expected);
    assertThat(Folders.contents(work.resolve("apart"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "main.csv|0,9,-1,0|0,9,-1,2130706433|main.csv, line 4 (row 2), column \"y\": 2130706433 is past",
        "main.csv|0,9,-1,0|0,9,,0|line 4 (row 2), column \"x\": the cell is empty",
        "main.csv|0,9,-1,0|0,10,-1,0|Two rows of shard 0 tie in the order, at i = 10",
        "main.csv|0,9,-1,0|-1,9,-1,0|column \"s\": -1 is no shard",
        "main.csv|0,9,-1,0|3,9,-1,0|No trace has rows in shard 2",
        "table.csv|1,0,5|1,0,6|other preprocessed columns in shard 1",
        "table.csv|1,0,5|''|\"table\" has no rows in shard 1",
        "public.csv|1,2|''|no row for shard 1",
        "public.csv|1,2|0,2|several rows for shard 0"
      })
  void aBadTableIsNamedAndNothingIsWritten(String file, String row, String changed, String cause)
      throws IOException {
    Files.writeString(
        work.resolve(file), Files.readString(work.resolve(file)).replace(row, changed));

    run(OPTIONS + " --public-values @public.csv", "batch").expect(2, cause);

    assertThat(work.resolve("batch")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|has the public values \"k\"",
        "--public k=1.5|column \"k\": 1.5 is a fraction",
        "--public q=1|\"q=1\" starts with none of",
        "--public k=1 --public-values @public.csv|given twice",
        "--public k=1 --trace main=@main.csv|given twice",
        "--public k=1 --trace other=@main.csv|(\"main\", \"table\")",
        "--public k=1 --preprocessed main=@values.csv|no preprocessed columns",
        "--public k=1 --preprocessed table=@none.csv|none.csv does not exist",
        "--public k=1 --order-by j|no column \"j\"",
        "--public k=1 --system groth16|openvm, sp1"
      })
  void aWrongOptionIsNamed(String option, String cause) {
    run((OPTIONS + " " + option).strip(), "batch").expect(2, cause);
  }

  @Test
  void aTableThatIsTooTallOrNoPowerOfTwoSaysWhatToDo() throws IOException {
    String options = "--trace main=@main.csv table=@table.csv --public k=0 --system ";
    Files.writeString(work.resolve("main.csv"), "x,y\n" + "1,1\n".repeat(3));
    run(options + "openvm", "batch").expect(2, "power of two");

    Files.writeString(work.resolve("main.csv"), "x,y\n" + "1,1\n".repeat((1 << 22) + 1));
    run(options + "sp1", "batch").expect(2, "the limit, 4194304", "shard column");
  }

  @Test
  void theMachinesOwnSystemIsNotOverruled() throws IOException {
    Files.writeString(
        work.resolve("machine.json"), OwnJson.print(OwnJson.parse(MACHINE).withSystem("sp1")));

    run(OPTIONS + " --public k=1 --system openvm", "batch").expect(2, "asks for the system sp1");
  }

  @Test
  void aFolderThatHoldsAnythingIsLeftAlone() throws IOException {
    run(OPTIONS + " --public k=1", "batch").expect(0);
    Map<String, String> before = Folders.contents(work.resolve("batch"));

    run(OPTIONS + " --public k=2", "batch").expect(2, "Nothing in it was changed");

    assertThat(Folders.contents(work.resolve("batch"))).isEqualTo(before);
  }

  /** Both rows of shard 0 send 5, and those of shard 1 send 6, which the table lacks. */
  @Test
  void multiplicitiesThatATableLacksAreCounted() throws IOException {
    String options = OPTIONS + " --public k=1";
    Files.writeString(work.resolve("table.csv"), "s,Uses ,value\n0,2,5\n1,0,5\n");
    assertThat(run(options, "given").expect(0).out()).doesNotContain("Counted");

    Files.writeString(work.resolve("table.csv"), "\uFEFFShifts\r\ns;value\r\n0;5\r\n1;5\r\n");
    Outcome lacking = run(options, "lacking").expect(0);
    run(options.replace("table=@table.csv", "--preprocessed table=@values.csv"), "absent")
        .expect(0);

    assertThat(lacking.out()).contains("6 rows", "Counted the column \"uses\" of chip \"table\"");
    Map<String, String> expected = Folders.contents(work.resolve("given"));
    assertThat(Folders.contents(work.resolve("lacking"))).isEqualTo(expected);
    assertThat(Folders.contents(work.resolve("absent"))).isEqualTo(expected);
  }

  @Test
  void overwritingLeavesTheNewBatchAlone() throws IOException {
    String oneShard = "--trace main=@main.csv --preprocessed table=@values.csv --public k=2";
    run(OPTIONS + " --public k=1 --overwrite", "batch").expect(0);
    run(oneShard, "expected").expect(0);
    for (String folder : List.of("batch", "expected")) {
      Files.writeString(work.resolve(folder).resolve(".DS_Store"), "mine");
    }

    run(oneShard + " --overwrite", "batch").expect(0);

    assertThat(Folders.contents(work.resolve("batch")))
        .isEqualTo(Folders.contents(work.resolve("expected")));
    assertThat(Files.getPosixFilePermissions(work.resolve("batch").resolve(FileNames.trace(0))))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void anOverwriteThatFailsLeavesTheOldBatch() throws IOException {
    Path batch = work.resolve("batch");
    run(OPTIONS + " --public k=1", "batch").expect(0);
    Map<String, String> before = Folders.contents(batch);

    run(OPTIONS + " --public k=1.5 --overwrite", "batch").expect(2, "fraction");
    shardspark(
            arguments(OPTIONS + " --public k=2 --overwrite"),
            "--out=" + FaultyDisk.uri(batch),
            FaultyDisk.options(FaultyDisk.Full.class, FileNames.trace(1)))
        .expect(3, FileNames.trace(1));

    assertThat(Folders.contents(batch)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"notes.txt", "manifest.json", "shard-00002.trace", "batch.json"})
  void overwritingRefusesAFolderWithAFileOfTheUsers(String name) throws IOException {
    run(OPTIONS + " --public k=1", "batch").expect(0);
    Files.writeString(work.resolve("batch").resolve(name), "mine");
    Map<String, String> before = Folders.contents(work.resolve("batch"));

    run(OPTIONS + " --public k=2 --overwrite", "batch")
        .expect(2, "holds " + name + ", which is no file of");

    assertThat(Folders.contents(work.resolve("batch"))).isEqualTo(before);
  }

  @Test
  void overwritingClearsWhatAKilledImportHasLeftButNotARunningOne() throws IOException {
    Path batch = work.resolve("batch");
    run(OPTIONS + " --public k=1", "batch").expect(0);
    Map<String, String> expected = Folders.contents(batch);
    RunId running = RunId.fresh();
    RunId killed =
        new RunId(running.place(), running.pid(), running.started() + 1, running.nonce());
    Files.writeString(
        Files.createDirectory(batch.resolve("import.new")).resolve(FileNames.trace(2)), "");

    Files.writeString(batch.resolve("import.claim"), running.toString());
    run(OPTIONS + " --public k=1 --overwrite", "batch").expect(2, "is running");
    Files.writeString(batch.resolve("import.claim"), killed.toString());
    run(OPTIONS + " --public k=1 --overwrite", "batch").expect(0);

    assertThat(Folders.contents(batch)).isEqualTo(expected);
  }

  @Test
  void theWitnessIsItsOwnersAloneAndTheKeyIsNot() throws IOException {
    run(OPTIONS + " --public k=1", "batch").expect(0);

    Path batch = work.resolve("batch");
    assertThat(Files.getPosixFilePermissions(batch.resolve(FileNames.trace(1))))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(batch.resolve(FileNames.KEY)))
        .isEqualTo(Files.getPosixFilePermissions(work.resolve("main.csv")));
  }

  @Test
  void aFailedWriteIsTakenBack() {
    Path batch = work.resolve("batch");

    shardspark(
            arguments(OPTIONS + " --public k=1"),
            "--out=" + FaultyDisk.uri(batch),
            FaultyDisk.options(FaultyDisk.Full.class, FileNames.trace(1)))
        .expect(3, FileNames.trace(1));

    assertThat(batch).isEmptyDirectory();
  }

  /** The embedded Spark has no Spark SQL. */
  @Test
  void theLauncherImportsTheExample() {
    Commands.launcher(
            EXAMPLE,
            "import",
            "--machine=machine.json",
            "--trace=main=main.csv",
            "--out",
            work.resolve("batch"))
        .expect(0);

    assertThat(shardspark("inspect", work.resolve("batch")).out()).contains("Pythagorean triples");
  }

  private static OwnSample.Shard shard(int[] x, int[] y, int uses, int k) {
    return new OwnSample.Shard(
        Map.of("main", List.of(x, y), "table", List.of(new int[] {uses})), List.of(k));
  }

  private Outcome run(String options, String out) {
    return shardspark(arguments(options), "--out", work.resolve(out));
  }

  private List<String> arguments(String options) {
    return Stream.of(("import --machine @machine.json " + options).split(" "))
        .map(word -> word.replace("@", work + "/"))
        .toList();
  }
}
