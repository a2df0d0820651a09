package org.shardspark.internal.explore;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Security;
import org.shardspark.internal.system.Shape;

/** What {@code inspect} reports of a batch or a proof folder. Its members are those of the JSON. */
public record Summary(
    String kind,
    String system,
    String machine,
    boolean knownZkVm,
    String machineDigest,
    String keyDigest,
    @JsonUnwrapped StoredRun run,
    Object parameters,
    int securityBits,
    String securityBasis,
    long cells,
    List<Shard> shards) {
  /** Memory is for the key and one proof. The last four members come from a manifest. */
  public record Shard(
      int shard,
      long cells,
      long memoryBytes,
      long leanMemoryBytes,
      List<Table> chips,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) String device,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> millis,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> timeline,
      Manifest.Usage usage) {
    static Shard of(int shard, KeyedMachine keyedMachine, Shape shape, Manifest.Shard entry) {
      Footprint memory = keyedMachine.memory(shape);
      return new Shard(
          shard,
          shape.cells(),
          memory.bytes(),
          memory.least(),
          shape.tables().stream().map(Table::of).toList(),
          entry.device(),
          entry.millis(),
          entry.timeline(),
          entry.usage());
    }
  }

  public record Table(String name, int height, int width, int preprocessedWidth, long cells) {
    static Table of(Shape.Table table) {
      Chip chip = table.chip();
      return new Table(
          chip.name(), table.height(), chip.mainWidth(), chip.preprocessedWidth(), table.cells());
    }
  }

  /** Of whichever of the two the folder is. */
  public static Summary of(HadoopFolder folder) {
    if (folder.has(FileNames.BATCH_INDEX)) {
      return of(folder, Batch.open(folder));
    }
    if (folder.has(FileNames.MANIFEST)) {
      return of(folder, ProofFolder.open(folder), Optional.empty());
    }
    throw new BadInputException(
        "%s has neither %s nor %s. Name a finished batch or proof folder."
            .formatted(folder, FileNames.BATCH_INDEX, FileNames.MANIFEST));
  }

  public String json() {
    return JsonReport.of("shardspark-inspection", this).toPrettyString();
  }

  public String text() {
    return SummaryText.of(this);
  }

  private static Summary of(HadoopFolder folder, Batch batch) {
    return of(
        "batch",
        batch.keyedMachine(),
        batch.keyedMachine().machineName(),
        batch.machineDigest(),
        batch.keyDigest(),
        StoredRun.of(folder, batch.setup().programKey(), batch.cycles()),
        IntStream.range(0, batch.shardCount())
            .mapToObj(i -> Shard.of(i, batch.keyedMachine(), batch.shape(i), Manifest.Shard.of("")))
            .toList());
  }

  /** {@code trustedName} replaces the one that the prover gave the machine. */
  public static Summary of(HadoopFolder folder, ProofFolder proofs, Optional<String> trustedName) {
    return of(
        "proofs",
        proofs.keyedMachine(),
        trustedName.orElse(proofs.keyedMachine().machineName()),
        proofs.machineDigest(),
        proofs.keyDigest(),
        StoredRun.of(folder, proofs.keyRules().programKey(), proofs.manifest().run().cycles()),
        IntStream.range(0, proofs.shardCount())
            .mapToObj(
                i ->
                    Shard.of(
                        i,
                        proofs.keyedMachine(),
                        shape(proofs, i),
                        proofs.manifest().shards().get(i)))
            .toList());
  }

  private static Summary of(
      String kind,
      KeyedMachine keyedMachine,
      String name,
      String machineDigest,
      String keyDigest,
      StoredRun run,
      List<Shard> shards) {
    Security security = keyedMachine.security();
    boolean known = keyedMachine.keyRules(machineDigest).isKnown();
    return new Summary(
        kind,
        keyedMachine.system().label(),
        known || !ProofSystems.namesAZkVm(name) ? name : unvouched(name, run),
        known,
        machineDigest,
        keyDigest,
        run,
        keyedMachine.parameters(),
        security.bits(),
        security.basis(),
        shards.stream().mapToLong(Shard::cells).sum(),
        shards);
  }

  /** Only a machine that calls itself a zkVM with extensions is unknown and has a program key. */
  private static String unvouched(String name, StoredRun run) {
    return run.programKey() == null
        ? "An unknown machine under a zkVM's name"
        : "An unchecked machine that calls itself " + name;
  }

  private static Shape shape(ProofFolder proofs, int shard) {
    return proofs
        .readProof(shard)
        .shape(
            cause -> new InvalidException(FileNames.proof(shard) + " is invalid: " + cause + "."));
  }
}
