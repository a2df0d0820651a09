package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.shardspark.internal.testing.machines.OwnSample.column;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.Batch;
import org.shardspark.Columns;
import org.shardspark.Imbalance;
import org.shardspark.Inspection;
import org.shardspark.Job;
import org.shardspark.Proofs;
import org.shardspark.Report;
import org.shardspark.Shardspark;
import org.shardspark.ShardsparkException;
import org.shardspark.Table;
import org.shardspark.Trust;
import org.shardspark.Violation;
import org.shardspark.Zerocheck;
import org.shardspark.air.Machine;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.importer.Given;
import org.shardspark.internal.importer.ImportJob;
import org.shardspark.internal.importer.Inputs;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.table.TableFiles;

/** The public API on one session, from tables to a verified proof or to the failing row. */
class NotebookIT {
  private static final int ROWS = 40;
  private static final Machine MACHINE =
      Machine.fromJson(
          """
          {"format": "shardspark-air", "version": 1, "name": "Squares", "publicValues": ["k"], "chips": [
            {"name": "main", "columns": ["x", "x.Squared"],
             "constraints": [{"name": "square", "zero": "`x.Squared` - x * x - k"}],
             "lookups": [{"name": "x is small", "send": "small", "values": ["x"]}]},
            {"name": "range", "columns": ["uses"], "preprocessedColumns": ["value"],
             "lookups": [{"receive": "small", "values": ["value"], "multiplicity": "uses"}]}]}
          """);

  @TempDir static Path shared;
  private static SparkSession spark;
  private static Shardspark shardspark;

  /** Of columns in memory. Shard i % 2 has the row with x = i / 2. */
  private static Batch valid;

  @TempDir Path work;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.kryo.registrationRequired", "true")
            .config("spark.sql.warehouse.dir", shared.resolve("warehouse").toString())
            .getOrCreate();
    shardspark = Shardspark.on(spark);
    valid = write(inMemory(-1), shared.resolve("valid"));
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void aBatchIsProvedVerifiedAndInspected() {
    Job<Proofs> job = valid.startProving(work.toString());
    Proofs proofs = job.result();

    assertThat(job.shardsDone()).isEqualTo(job.shardCount()).isEqualTo(2);
    assertThat(job.messages()).anyMatch(line -> line.startsWith("[2/2]"));
    Trust ofKey = Trust.zkVms().withKey(valid.location() + "/verifying.key");
    assertThat(shardspark.verify(proofs.location(), ofKey).keyDigest())
        .isEqualTo(valid.keyDigest());
    assertThat(proofs.publicValues(1)).containsExactly(entry("k", 7));
    Inspection.Shard shard = proofs.inspect().shards().get(1);
    assertThat(shard.executor()).isEqualTo("driver");
    assertThat(shard.timeline()).containsKeys("start", "prove", "end");
    assertThat(shard.chips())
        .extracting(Inspection.Chip::name, Inspection.Chip::height, Inspection.Chip::cells)
        .containsExactly(tuple("main", 20, 40L), tuple("range", 20, 20L));
    Digest proved = ProofFolder.open(new LocalFolder(work)).readProof(1).mainCommitment();
    assertThat(valid.commit(1))
        .isEqualTo(IntStream.range(0, Digest.LENGTH).mapToObj(proved::word).toList());
  }

  @Test
  void theVerifierChoosesTheMachineTheKeyAndTheNames() {
    String proofs = valid.prove(work.toString()).location();
    String key = valid.location() + "/verifying.key";
    String machine = valid.location() + "/machine.json.gz";
    Path example = Commands.ROOT.resolve("examples/fibonacci");
    Machine other = Machine.fromJson(MACHINE.toJson().replace("- k", "+ k"));
    Machine renamed = Machine.fromJson(MACHINE.toJson().replaceAll("\\bk\\b", "offset"));

    assertThat(shardspark.verify(proofs, machine, key).publicValues(0)).containsOnlyKeys("k");
    assertThat(shardspark.verify(proofs, renamed, key).publicValues(0)).containsOnlyKeys("offset");
    assertInvalid(() -> shardspark.verify(proofs, other), "other constraints");
    assertInvalid(
        () -> shardspark.verify(proofs, MACHINE, example + "/verifying.key"), "another program");
    assertInvalid(
        () -> shardspark.verify(proofs, example + "/machine.json.gz", key), "it is another");
  }

  @Test
  void aWrongCellIsFoundByCheckProveAndZerocheck() {
    Batch batch = write(inMemory(19), work.resolve("batch"));

    Report report = batch.check();
    ShardsparkException failure =
        catchThrowableOfType(
            ShardsparkException.class, () -> batch.prove(work.resolve("proofs").toString()));

    for (Report found : List.of(report, failure.report().orElseThrow())) {
      assertThat(found.invalidShards()).containsExactly(1);
      assertThat(found.violations())
          .extracting(Violation::chip, Violation::row, Violation::name)
          .containsExactly(tuple("main", 9, "square"));
      assertThat(found.violations().get(0).reads()).contains(entry("x", 99), entry("k", 7));
      assertThat(found.imbalances())
          .extracting(Imbalance::values, Imbalance::surplus)
          .containsExactlyInAnyOrder(tuple(List.of(99), 1), tuple(List.of(9), -1));
      assertThat(found.toString()).contains("sent once by lookup 0 (x is small) on row 9");
    }
    assertThat(batch.zerocheck("main", 1, 8).chunks())
        .extracting(Zerocheck.Chunk::firstRow, Zerocheck.Chunk::holds)
        .containsExactly(tuple(0, true), tuple(8, false), tuple(16, true));
  }

  @Test
  void aDataFrameOfAnyTypesAndOrderGivesTheSameBatch() throws IOException {
    Dataset<Row> rows =
        spark
            .range(ROWS - 1, -1, -1, 3)
            .selectExpr(
                "cast(id as string) as i",
                "id % 2 = 1 as shard",
                "cast(id div 2 as double) as x",
                "cast((id div 2) * (id div 2) + 7 as decimal(9, 2)) as `X.squared`");

    assertIsValid(Table.ofDataFrame(rows).orderedBy("i").shardedBy("shard"));
  }

  @Test
  void aTraceComesBackAsADataFrameThatCanBeImportedOrStored() throws IOException {
    Dataset<Row> trace = valid.trace("main");
    assertThat(valid.trace("range", 1).columns())
        .containsExactly("_shard", "_row", "uses", "value");
    trace.write().parquet(work.resolve("parquet").toString());
    trace.write().partitionBy("_shard").option("header", true).csv(work.resolve("csv").toString());

    assertIsValid(Table.ofDataFrame(trace).orderedBy("_row").shardedBy("_shard"));
    assertIsValid(Table.read(work.resolve("parquet").toString()).shardedBy("_shard"));
    assertIsValid(Table.read(work.resolve("csv").toString()).shardedBy("_shard"));
  }

  @Test
  void executorsCountMultiplicitiesAndReplaceTheBatchThatTheyRead() throws IOException {
    Batch old = write(inMemory(-1), work);

    shardspark
        .importer(MACHINE)
        .trace("main", Table.ofDataFrame(old.trace("main")).orderedBy("_row").shardedBy("_shard"))
        .trace("range", Table.ofDataFrame(old.trace("range", 0).drop("uses")).orderedBy("_row"))
        .publicValues(Table.of(new Columns().add("k", new long[] {7})))
        .overwrite()
        .write(work.toString());

    assertThat(Folders.contents(work)).isEqualTo(Folders.contents(shared.resolve("valid")));
  }

  @Test
  void filesThatTheExecutorsReadGiveTheSameBatch() throws IOException {
    Path example = Commands.ROOT.resolve("examples/own-air");
    Configuration hadoop = new Configuration();
    for (long maxLocalBytes : new long[] {0, Long.MAX_VALUE}) {
      Inputs inputs = new Inputs(OwnJson.read(new LocalFolder(example), "machine.json"));
      HadoopFolder file = HadoopFolder.at(example.resolve("main.csv").toUri(), hadoop);
      inputs.trace(
          "main",
          new Given(TableFiles.at(file, hadoop, maxLocalBytes), List.of(), Optional.empty()));
      new ImportJob(inputs, HadoopFolder.at(work + "/" + maxLocalBytes, hadoop), false, hadoop)
          .run(() -> JavaSparkContext.fromSparkContext(spark.sparkContext()));
    }

    assertThat(Folders.contents(work.resolve("0")))
        .isEqualTo(Folders.contents(work.resolve(Long.toString(Long.MAX_VALUE))));
  }

  @Test
  void aBadDataFrameIsRefusedByItsRow() {
    Table rows =
        Table.ofDataFrame(
                spark
                    .range(0, ROWS, 1, 3)
                    .selectExpr("id", "0 as s", "nullif(id, 31) as x", "1 as `x.Squared`"))
            .shardedBy("s");
    Table ties =
        Table.ofDataFrame(spark.range(2).selectExpr("0 as s", "id as x", "1 as `x.Squared`"));

    assertRefused(rows, "no order of its own");
    assertRefused(rows.orderedBy("id"), "The row with id = 31, column \"x\": the cell is empty");
    assertRefused(rows.orderedBy("time"), "The DataFrame has no column \"time\"");
    Dataset<Row> miscast =
        spark.range(2).selectExpr("id as s", "cast(id || 'a' as int) as x", "1 as `x.Squared`");
    assertRefused(Table.ofDataFrame(miscast).shardedBy("s").orderedBy("s"), "CAST_INVALID_INPUT");
    assertRefused(ties.shardedBy("s").orderedBy("s"), "tie in the order, at s = 0");
  }

  @Test
  void aBatchThatWasReplacedIsRefused() throws IOException {
    Path folder = work.resolve("batch");
    Batch first = write(inMemory(-1), folder);
    Files.move(folder, work.resolve("moved"));
    write(inMemory(19), folder);

    assertThatThrownBy(first::check).hasMessageContaining("has changed since it was opened");
    assertThatThrownBy(() -> first.trace("main")).hasMessageContaining("has changed");
  }

  @Test
  void columnsAreEvaluatedOnACoset() {
    Columns line = new Columns().add("f", List.of(1, "0x2"));

    assertThat(shardspark.cosetDft("openvm", line, 0, 3).column(0))
        .containsExactly(7, Field.BABY_BEAR.p() - 5);
    assertThat(shardspark.commit("sp1", line, 1)).isNotEqualTo(shardspark.commit("sp1", line, 2));
    assertThatThrownBy(() -> shardspark.cosetDft("sp1", line, 22, 1)).hasMessageContaining("2^22");
  }

  @Test
  void theSessionsSettingsCount() {
    spark.conf().set("spark.shardspark.device", "tpu");
    try {
      assertThatThrownBy(valid::check).hasMessageContaining("'tpu' is no device");
    } finally {
      spark.conf().unset("spark.shardspark.device");
    }
  }

  /** {@code wrong} is the row whose x is 99. */
  private static Table inMemory(int wrong) {
    return Table.of(
            new Columns()
                .add("s", column(ROWS, i -> i % 2))
                .add("x", column(ROWS, i -> i == wrong ? 99 : i / 2))
                .add("x.Squared", column(ROWS, i -> (i / 2) * (i / 2) + 7)))
        .shardedBy("s");
  }

  private static Batch write(Table main, Path out) {
    Columns range =
        new Columns()
            .add("s", column(ROWS, i -> i % 2))
            .add("uses", column(ROWS, i -> 1))
            .add("value", column(ROWS, i -> i / 2));
    return shardspark
        .importer(MACHINE)
        .trace("main", main)
        .trace("range", Table.of(range).shardedBy("s"))
        .publicValues(Table.of(new Columns().add("k", new long[] {7})))
        .write(out.toString());
  }

  private void assertIsValid(Table main) throws IOException {
    Path out = Files.createTempDirectory(work, "batch");
    write(main, out);
    assertThat(Folders.contents(out)).isEqualTo(Folders.contents(shared.resolve("valid")));
  }

  private static void assertInvalid(ThrowingCallable verify, String cause) {
    assertThatThrownBy(verify)
        .hasFieldOrPropertyWithValue("kind", ShardsparkException.Kind.INVALID)
        .hasMessageContaining(cause);
  }

  private void assertRefused(Table main, String cause) {
    assertThatThrownBy(() -> write(main, work.resolve("batch")))
        .hasFieldOrPropertyWithValue("kind", ShardsparkException.Kind.BAD_INPUT)
        .hasMessageContaining(cause);
    assertThat(work).isEmptyDirectory();
  }
}
