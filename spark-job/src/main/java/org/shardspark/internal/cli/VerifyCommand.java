package org.shardspark.internal.cli;

import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.audit.ProofAudit;
import org.shardspark.internal.audit.PublicValues;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.TrustedKey;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "verify",
    description = "Verify every proof and the rules across shards, with no Spark and no GPU.")
final class VerifyCommand implements Runnable {
  @Parameters(paramLabel = "DIR", description = "The folder of proofs.")
  private String folder;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "The key of the program that you expect. The default is the folder's own.")
  private @Nullable String key;

  @Option(
      names = "--machine",
      paramLabel = "FILE",
      description =
          "The machine that you expect: an own AIR's machine.json, or a batch's machine.json.gz."
              + " The default is the folder's own.")
  private @Nullable String machine;

  @Mixin private SystemOption system;
  @Mixin private ConfOptions conf;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    Optional<TrustedKey> trusted =
        Optional.ofNullable(key)
            .map(conf::folder)
            .map(file -> new TrustedKey(file.parent(), file.name()));
    if (system.isGiven() && machine == null) {
      throw new BadInputException("--system is that of an own AIR. Name its file with --machine.");
    }
    Optional<TrustedMachine> expected =
        Optional.ofNullable(machine).map(conf::folder).map(this::trust);
    ProofFolder proofs = ProofAudit.verify(conf.folder(folder), trusted, expected);
    PrintWriter out = spec.commandLine().getOut();
    out.printf("Verified %s, trusting%n", Words.count(proofs.shardCount(), "shard"));
    out.printf("  key      %s (%s)%n", proofs.keyDigest(), key == null ? "the folder's own" : key);
    out.printf(
        "  machine  %s (%s)%n",
        proofs.machineDigest(),
        machine == null ? Printable.of(proofs.program().machineName()) : machine);
    // Those of a program's shards are its inner state, which the rules across shards have checked.
    if (proofs.program().chain().isEmpty()) {
      for (int shard = 0; shard < proofs.shardCount(); shard++) {
        show(shard, PublicValues.of(proofs.readProof(shard), expected), out);
      }
    }
  }

  private TrustedMachine trust(HadoopFolder file) {
    return system.isGiven()
        ? new TrustedMachine(system.read(file))
        : new TrustedMachine(file.parent(), file.name());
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
