package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.audit.FileAudit;
import org.shardspark.internal.audit.ProofAudit;
import org.shardspark.internal.audit.PublicValues;
import org.shardspark.internal.audit.Statement;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.folder.Trusted;
import org.shardspark.internal.folder.TrustedKey;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.importer.Given;
import org.shardspark.internal.importer.GivenFixedTables;
import org.shardspark.internal.program.ConfiguredMachine;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.table.Header;
import org.shardspark.internal.table.Source;
import org.shardspark.internal.table.TableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "verify",
    description =
        "Verify a compressed or a wrap proof, or every proof of a folder and the rules across"
            + " shards, with no Spark and no GPU.")
final class VerifyCommand implements Runnable {
  @Parameters(
      paramLabel = "FILE|DIR",
      description =
          "A proof.bin, a wrap.bin or a stark.proof, which needs --program-key or --baseline, or a folder of proofs.")
  private String location;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description =
          "The verifying.key of a batch that you made. An own AIR's binds its machine too.")
  private @Nullable String key;

  @Option(
      names = "--machine",
      paramLabel = "FILE",
      description =
          "The machine that you expect: an own AIR's machine.json, or a batch's machine.json.gz."
              + " The default is SP1's or OpenVM's virtual machine.")
  private @Nullable String machine;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The openvm.toml that you expect, in place of --machine. It needs OpenVM's bridge.")
  private @Nullable String config;

  @Option(
      names = "--program-key",
      paramLabel = "0xHEX",
      description =
          "The program that you expect: SP1's vk.bytes32(), or OpenVM's commitment to the executable.")
  private @Nullable String programKey;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description =
          "Your own baseline.json for a stark.proof, which names the program and the machine that you expect.")
  private @Nullable String baseline;

  @Option(
      names = "--preprocessed",
      arity = "1..*",
      paramLabel = "CHIP=FILE",
      description = "A chip's preprocessed columns as you expect them, in place of --key.")
  private List<String> preprocessed = new ArrayList<>();

  @Option(
      names = "--order-by",
      arity = "1..*",
      paramLabel = "[CHIP=]COLUMN",
      description = "Columns that order the rows of those tables, as for import.")
  private List<String> order = new ArrayList<>();

  @Mixin private SystemOption system;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    if (system.isGiven() && machine == null) {
      throw new BadInputException("--system is that of an own AIR. Name its file with --machine.");
    }
    if (config != null && machine != null) {
      throw new BadInputException("--config and --machine each name a machine. Give one.");
    }
    Trusted trusted =
        new Trusted(
            Optional.ofNullable(machine).map(conf::folder).map(this::trust).or(this::configured),
            Optional.ofNullable(key)
                .map(conf::folder)
                .map(file -> new TrustedKey(file.parent(), file.name())),
            Optional.ofNullable(programKey),
            Optional.ofNullable(baseline)
                .map(conf::folder)
                .map(file -> ProofSystems.readBaseline(file.parent(), file.name())),
            preprocessed.isEmpty()
                ? Optional.empty()
                : Optional.of(new GivenFixedTables(this::tables)));
    HadoopFolder place = conf.folder(location);
    PrintWriter out = spec.commandLine().getOut();
    if (FileAudit.namesAFile(place)) {
      out.println(FileAudit.verify(place, trusted).text());
    } else {
      verifyFolder(place, trusted, out);
    }
  }

  private void verifyFolder(HadoopFolder folder, Trusted trusted, PrintWriter out) {
    Statement statement = ProofAudit.verify(folder, trusted);
    ProofFolder proofs = statement.proofs();
    out.println(statement.text(Optional.ofNullable(key), Optional.ofNullable(machine)));
    // Those of a program's shards are its inner state, which the rules across shards have checked.
    if (!proofs.keyedMachine().runsPrograms()) {
      for (int shard = 0; shard < proofs.shardCount(); shard++) {
        show(shard, PublicValues.of(proofs.readProof(shard), trusted.machine()), out);
      }
    }
  }

  private TrustedMachine trust(HadoopFolder file) {
    return system.isGiven()
        ? new TrustedMachine(system.read(file))
        : new TrustedMachine(file.parent(), file.name());
  }

  private Optional<TrustedMachine> configured() {
    return Optional.ofNullable(config)
        .map(file -> Guest.File.of(conf.folder(file)).asConfig())
        .map(file -> ConfiguredMachine.of(file, SparkSettings.of(conf.spark()).bridge()));
  }

  private Map<String, Given> tables(List<String> chips) {
    Map<String, Given> tables = new HashMap<>();
    for (String argument : preprocessed) {
      Pair table = Pair.parse(spec, "--preprocessed", argument, chips);
      Source rows = TableFiles.at(conf.folder(table.value()), conf.hadoop(), Long.MAX_VALUE);
      Given given = new Given(rows, table.order(order, chips), Optional.empty());
      if (tables.put(table.name(), given) != null) {
        throw new BadInputException(
            "The table of chip %s is given twice. Give one.".formatted(Header.quote(table.name())));
      }
    }
    return tables;
  }

  private static void show(int shard, Map<String, Integer> publicValues, PrintWriter out) {
    if (!publicValues.isEmpty()) {
      String values =
          publicValues.entrySet().stream()
              .map(value -> value.getKey() + " = " + value.getValue())
              .collect(Collectors.joining(", "));
      out.println("Shard " + shard + " shows " + Printable.of(values));
    }
  }
}
