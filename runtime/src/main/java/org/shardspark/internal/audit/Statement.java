package org.shardspark.internal.audit;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;

/** What a folder of verified proofs says. Nothing in it is text that the prover wrote. */
public record Statement(HadoopFolder folder, ProofFolder proofs, FinalFiles finals) {
  public Optional<String> programKey() {
    return proofs.keyRules().programKey();
  }

  public int securityBits() {
    return proofs.keyedMachine().security().bits();
  }

  /** None if the folder lacks it, or if the proofs cannot vouch for one. */
  public Optional<byte[]> output() {
    return read(Integer.MAX_VALUE).map(OutputAudit.Output::start);
  }

  /** {@code keySource} and {@code machineSource} name what the caller gave, if anything. */
  public String text(Optional<String> keySource, Optional<String> machineSource) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Verified %s at %s of security"
            .formatted(
                Words.count(proofs.shardCount(), "shard"), Words.count(securityBits(), "bit")));
    programKey().ifPresent(key -> lines.add("  program key  " + key));
    if (proofs.keyedMachine().runsPrograms()) {
      lines.add("  output       " + describeOutput());
      proofs
          .manifest()
          .run()
          .cycles()
          .ifPresent(cycles -> lines.add("  cycles       " + describeCycles(cycles)));
    }
    proofs
        .keyedMachine()
        .links()
        .ifPresent(links -> lines.add("  links        " + describe(links)));
    Optional<String> zkVm = programKey().map(unused -> proofs.keyedMachine().machineName());
    lines.add("  key          " + proofs.keyDigest() + source(keySource));
    lines.add("  machine      " + proofs.machineDigest() + source(zkVm.or(() -> machineSource)));
    if (!finals.verified().isEmpty()) {
      lines.add("  verified too " + String.join(", ", finals.verified()));
    }
    finals.unchecked().forEach((name, holds) -> lines.add("  left to SP1  " + name + ": " + holds));
    return String.join("\n", lines);
  }

  private String describeOutput() {
    Optional<String> digest =
        OutputAudit.committedDigest(proofs.keyedMachine(), lastPublicValues());
    return read(RunFacts.MAX_OUTPUT_BYTES)
        .map(Statement::describe)
        .or(() -> digest.map(Statement::describeAbsent))
        .orElse("not proved: these proofs do not open the memory that holds it");
  }

  private static String describeAbsent(String digest) {
    return "absent: the folder has no %s; the program committed to the digest %s"
        .formatted(FileNames.OUTPUT, digest);
  }

  private static String describe(Links links) {
    boolean fixed =
        links.pairs().stream()
            .allMatch(pair -> pair.first().isPresent() && pair.last().isPresent());
    return "the shards form one run, "
        + (fixed
            ? "from the machine's first values to its last"
            : "but the prover chose the first and last values that the machine leaves open");
  }

  private static String describeCycles(long cycles) {
    return String.format(Locale.ROOT, "%,d (as the prover recorded them; not proved)", cycles);
  }

  private Optional<OutputAudit.Output> read(int keptBytes) {
    return OutputAudit.read(folder, proofs.keyedMachine(), lastPublicValues(), keptBytes);
  }

  private List<Integer> lastPublicValues() {
    return proofs.readProof(proofs.shardCount() - 1).publicValues();
  }

  private static String describe(OutputAudit.Output output) {
    String hex = HexFormat.of().formatHex(output.start());
    if (output.bytes() > output.start().length) {
      return "%s... (%s bytes, all in %s)".formatted(hex, output.bytes(), FileNames.OUTPUT);
    }
    return hex.isEmpty() ? "empty" : hex;
  }

  private static String source(Optional<String> source) {
    return source.map(text -> " (" + Printable.of(text) + ")").orElse("");
  }
}
