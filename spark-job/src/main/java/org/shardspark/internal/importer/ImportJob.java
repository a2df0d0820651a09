package org.shardspark.internal.importer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.ownair.CountedColumn;
import org.shardspark.internal.ownair.Counting;
import org.shardspark.internal.ownair.ShardWriter;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.NewFolder;
import org.shardspark.internal.table.Source;

/** Makes one batch. It reads and checks every table before it writes anything. */
public final class ImportJob {
  /** {@code rows} are those of all chips in all shards. */
  public record Result(String system, int shards, long rows, List<CountedColumn> counted) {}

  /** Gives the digest of the shard that it writes. */
  private record Writing(
      ShardWriter writer,
      Counting counting,
      List<Map<String, Integer>> heights,
      List<List<Integer>> publicValues,
      NewFolder.Writer out,
      SerializableConfiguration hadoop)
      implements Shards.Step<String> {
    @Override
    public String apply(ShardTables.Sorted tables) {
      int shard = tables.shard();
      if (shard >= heights.size()
          || !counting.heights(ShardWriter.heightsOf(tables.main())).equals(heights.get(shard))) {
        throw changed();
      }
      List<Integer> values = publicValues.get(shard);
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      try {
        String digest = writer.write(file, counting.complete(tables.main(), values), values);
        out.publish(FileNames.trace(shard), file.toByteArray(), hadoop.value());
        return digest;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final OwnBatch batch;
  private final List<Input> inputs;
  private final List<Source> sources;
  private final List<CountedColumn> counted;
  private final HadoopFolder out;
  private final boolean overwrite;
  private final Configuration hadoop;

  /** Checks the folder and which tables there are. It reads no rows. */
  public ImportJob(Inputs given, HadoopFolder out, boolean overwrite, Configuration hadoop) {
    Inputs.Plan plan = given.plan();
    List<Inputs.Sourced> all = plan.tables();
    this.batch = given.batch();
    this.inputs = all.stream().map(Inputs.Sourced::input).toList();
    this.sources = all.stream().map(Inputs.Sourced::source).toList();
    this.counted = plan.counted();
    this.out = out;
    this.overwrite = overwrite;
    this.hadoop = hadoop;
    NewFolder.requireFree(out, overwrite);
  }

  /** Asks for Spark only if a table is on the executors. */
  public Result run(Supplier<JavaSparkContext> spark) {
    Shards shards =
        sources.stream().allMatch(Source.Local.class::isInstance)
            ? new LocalShards(inputs, sources.stream().map(Source.Local.class::cast).toList())
            : new SpreadShards(spark.get(), inputs, sources);
    Surveys surveys =
        new Surveys(
            batch,
            inputs,
            counted,
            shards.map("Read the tables of " + out, Survey::of, Survey.class));
    OwnBatch.Shared shared;
    try (Backend cpu = new CpuBackend(Runtime.getRuntime().availableProcessors())) {
      shared = batch.setUp(surveys.heights(), surveys.preprocessed(), cpu);
    }
    write(shards, surveys, shared);
    long rows =
        surveys.heights().stream().flatMap(each -> each.values().stream()).mapToLong(h -> h).sum();
    return new Result(batch.system(), surveys.heights().size(), rows, counted);
  }

  private void write(Shards shards, Surveys surveys, OwnBatch.Shared shared) {
    try (NewFolder folder = NewFolder.claim(out, overwrite)) {
      NewFolder.Writer files = folder.writer();
      Writing writing =
          new Writing(
              batch.shardWriter(),
              surveys.counting(),
              surveys.heights(),
              batch.machine().numbered(surveys.publicValues()),
              files,
              new SerializableConfiguration(hadoop));
      shared.files().forEach((name, bytes) -> files.publish(name, bytes, hadoop));
      List<String> digests =
          List.copyOf(shards.map("Write the shards of " + out, writing, String.class).values());
      if (digests.size() != surveys.heights().size()) {
        throw changed();
      }
      byte[] index = shared.index(digests);
      files.publish(FileNames.BATCH_INDEX, index, hadoop);
      folder.keep();
    }
  }

  /** Spark computes a lost part of the shuffle again. */
  private static BadInputException changed() {
    return new BadInputException(
        "A table has changed during the import. Store it first, and import that.");
  }
}
