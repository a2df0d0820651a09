package org.shardspark.internal.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.ShapeRules;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.MemoryEstimate;

/**
 * What {@code inspect} reports of a batch or a proof folder. Its members are those of the JSON.
 *
 * @param securityBits what the queries and their grinding give in the unique-decoding regime
 */
record Inspection(
    String kind,
    String machine,
    String machineDigest,
    String keyDigest,
    Parameters parameters,
    int securityBits,
    long cells,
    List<Shard> shards) {
  /** Memory is for the key and one proof. The last four members come from a manifest. */
  record Shard(
      int shard,
      long cells,
      long memoryBytes,
      long leanMemoryBytes,
      List<Table> chips,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) String device,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> millis,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Double> timeline,
      Manifest.Usage usage) {
    static Shard of(int shard, ShardShape shape, Manifest.Shard entry) {
      Footprint proof = MemoryEstimate.ofShard(shape);
      long key = MemoryEstimate.ofKey(shape);
      return new Shard(
          shard,
          shape.main().cells(),
          key + proof.bytes(),
          key + proof.leanBytes(),
          shape.tables().stream().map(Table::of).toList(),
          entry.device(),
          entry.millis(),
          entry.timeline(),
          entry.usage());
    }
  }

  record Table(String name, int height, int width, int preprocessedWidth, long cells) {
    static Table of(ShardShape.Table table) {
      Chip chip = table.chip();
      long cells = (long) table.height() * chip.mainWidth();
      return new Table(
          chip.name(), table.height(), chip.mainWidth(), chip.preprocessedWidth(), cells);
    }
  }

  static Inspection of(Batch batch) {
    return of(
        "batch",
        batch.machine(),
        batch.machineDigest(),
        batch.keyDigest(),
        IntStream.range(0, batch.shardCount())
            .mapToObj(i -> Shard.of(i, batch.shape(i), Manifest.Shard.of("")))
            .toList());
  }

  static Inspection of(ProofFolder proofs) {
    return of(
        "proofs",
        proofs.machine(),
        proofs.machineDigest(),
        proofs.keyDigest(),
        IntStream.range(0, proofs.shardCount())
            .mapToObj(i -> Shard.of(i, shape(proofs, i), proofs.manifest().shards().get(i)))
            .toList());
  }

  private static Inspection of(
      String kind, Machine machine, String machineDigest, String keyDigest, List<Shard> shards) {
    return new Inspection(
        kind,
        machine.name(),
        machineDigest,
        keyDigest,
        machine.parameters(),
        securityBits(machine.parameters()),
        shards.stream().mapToLong(Shard::cells).sum(),
        shards);
  }

  /** A word far from the code passes one query with probability at most (1 + rate)/2. */
  private static int securityBits(Parameters parameters) {
    double passes = (1 + Math.scalb(1.0, -parameters.logBlowup())) / 2;
    return (int) (-parameters.queries() * Math.log(passes) / Math.log(2))
        + parameters.queryGrindingBits();
  }

  private static ShardShape shape(ProofFolder proofs, int shard) {
    ShardProof proof = proofs.readProof(shard);
    return new ShapeRules(
            proofs.machine(),
            cause -> new InvalidException(FileNames.proof(shard) + " is invalid: " + cause + "."))
        .shape(proof.zerocheck().values().stream().map(ChipValues::chip).toList(), proof.heights());
  }
}
