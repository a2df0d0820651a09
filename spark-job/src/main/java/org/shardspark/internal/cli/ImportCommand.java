package org.shardspark.internal.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.importer.Given;
import org.shardspark.internal.importer.ImportJob;
import org.shardspark.internal.importer.Inputs;
import org.shardspark.internal.ownair.CountedColumn;
import org.shardspark.internal.ownair.OwnChip;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.table.Cells;
import org.shardspark.internal.table.Header;
import org.shardspark.internal.table.MemoryColumn;
import org.shardspark.internal.table.MemorySource;
import org.shardspark.internal.table.Source;
import org.shardspark.internal.table.TableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "import", description = "Make a batch from an own AIR and its tables.")
final class ImportCommand implements Runnable {
  @Option(names = "--machine", required = true, paramLabel = "FILE", description = "The own AIR.")
  private String machineFile;

  @Option(
      names = "--trace",
      required = true,
      arity = "1..*",
      paramLabel = "CHIP=FILE",
      description =
          "A chip's rows: a CSV or Parquet file, or a folder of them. Multiplicities that it lacks are counted.")
  private List<String> traces = new ArrayList<>();

  @Option(
      names = "--preprocessed",
      arity = "1..*",
      paramLabel = "CHIP=FILE",
      description = "A chip's preprocessed columns, if its trace does not have them.")
  private List<String> preprocessed = new ArrayList<>();

  @Option(
      names = "--public",
      arity = "1..*",
      paramLabel = "NAME=VALUE",
      description = "A public value of every shard.")
  private List<String> publicValues = new ArrayList<>();

  @Option(
      names = "--public-values",
      paramLabel = "FILE",
      description = "A table of the public values, with a row for each shard.")
  private @Nullable String publicValuesFile;

  @Option(
      names = "--order-by",
      arity = "1..*",
      paramLabel = "[CHIP=]COLUMN",
      description = "Columns that order the rows. The default is the order of the files.")
  private List<String> order = new ArrayList<>();

  @Option(
      names = "--shard-column",
      paramLabel = "COLUMN",
      description = "The column with each row's shard, from 0 on. The default is one shard.")
  private @Nullable String shardColumn;

  @Mixin private SystemOption system;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "BATCH",
      description = "A new or empty folder.")
  private String out;

  @Option(
      names = "--overwrite",
      description = "Replace the batch that the folder holds, once the new one is whole.")
  private boolean overwrite;

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Spark's master, for a table of over 64 MiB. The default is local[*].")
  private @Nullable String master;

  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  private @Nullable JavaSparkContext spark;

  @Override
  public void run() {
    HadoopFolder folder = conf.folder(out);
    OwnMachine machine = system.read(conf.folder(machineFile));
    ImportJob job = new ImportJob(inputs(machine), folder, overwrite, conf.hadoop());
    try {
      ImportJob.Result result = job.run(this::startSpark);
      spec.commandLine()
          .getOut()
          .printf(
              "Imported %s in %s for %s: %s%n",
              Words.count(result.rows(), "row"),
              Words.count(result.shards(), "shard"),
              result.system(),
              folder);
      for (CountedColumn column : result.counted()) {
        spec.commandLine()
            .getOut()
            .printf(
                "Counted the column %s of chip %s%n",
                Header.quote(column.name()), Header.quote(column.chip()));
      }
    } finally {
      if (spark != null) {
        spark.close();
      }
    }
  }

  private Inputs inputs(OwnMachine machine) {
    Inputs inputs = new Inputs(machine);
    List<String> chips = machine.chips().stream().map(OwnChip::name).toList();
    Optional<String> shards = Optional.ofNullable(shardColumn);
    for (String argument : traces) {
      Pair trace = Pair.parse(spec, "--trace", argument, chips);
      inputs.trace(
          trace.name(), new Given(files(trace.value()), trace.order(order, chips), shards));
    }
    for (String argument : preprocessed) {
      Pair fixed = Pair.parse(spec, "--preprocessed", argument, chips);
      inputs.preprocessed(
          fixed.name(),
          new Given(files(fixed.value()), fixed.order(order, chips), Optional.empty()));
    }
    if (publicValuesFile != null) {
      inputs.publicValues(new Given(files(publicValuesFile), List.of(), shards));
    }
    if (!publicValues.isEmpty()) {
      inputs.publicValues(new Given(row(machine.publicValues()), List.of(), Optional.empty()));
    }
    return inputs;
  }

  private Source row(List<String> names) {
    return new MemorySource(
        publicValues.stream()
            .map(argument -> Pair.parse(spec, "--public", argument, names))
            .map(value -> new MemoryColumn(value.name(), 1, row -> Cells.of(value.value())))
            .toList());
  }

  private Source files(String location) {
    return TableFiles.at(conf.folder(location), conf.hadoop());
  }

  private JavaSparkContext startSpark() {
    SparkConf properties = conf.spark();
    Optional.ofNullable(master).ifPresent(properties::setMaster);
    spark = ClusterOptions.start(ClusterOptions.withDefaults(properties));
    return spark;
  }
}
