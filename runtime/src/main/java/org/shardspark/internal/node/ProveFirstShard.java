package org.shardspark.internal.node;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.program.NumberProofs;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/**
 * The first shard of a tree in layers. If it turns out to be the last too, its task goes on to the
 * compressed proof, and verifies the shard beside that {@link Climb}. Nothing is written until the
 * shard's proof is verified.
 */
public record ProveFirstShard(ProveShard shard, Compression compression, ProofWriter out)
    implements Work<ProveFirstShard.Receipts> {
  /**
   * What the task has proved.
   *
   * @param nodes from layer 0 up, if the folder now has the compressed proof and the shard's proof
   *     under its number, and otherwise none
   */
  public record Receipts(ProofReceipt shard, List<NodeReceipt> nodes) {}

  @Override
  public String name() {
    return shard.name();
  }

  @Override
  public Class<Receipts> resultType() {
    return Receipts.class;
  }

  @Override
  public Receipts run(Worker worker) {
    LayeredRecursion recursion =
        (LayeredRecursion) worker.steps().untimed("open", () -> compression.recursion(worker));
    List<Climb> climbed = new ArrayList<>();
    ProofReceipt receipt =
        shard.run(
            worker,
            proof -> {
              if (recursion.endsRun(proof.publicValues())) {
                Climb climb = new Climb(name(), compression, worker);
                climb.from(0, same -> same.over(0, List.of(proof.encode())));
                climbed.add(climb);
              }
            });
    if (climbed.isEmpty() || !worker.steps().untimed("read", () -> hasOutput(worker))) {
      return new Receipts(receipt, List.of());
    }
    List<NodeReceipt> nodes = climbed.get(0).seal(out);
    ProofPlace.Numbered first = new ProofPlace.Numbered(out, 0);
    if (!shard.place().target().equals(first)) {
      var move =
          new NumberProofs.Move(shard.place().target(), first, receipt.entry().proofDigest());
      boolean unused = new NumberProofs(List.of(move)).run(worker);
    }
    return new Receipts(receipt, nodes);
  }

  /** The execution has nearly always written both files by now. If not, the driver climbs anew. */
  private boolean hasOutput(Worker worker) {
    var folder = compression.folder(worker);
    return Stream.of(FileNames.OUTPUT, FileNames.OUTPUT_PATH)
        .allMatch(name -> folder.read(name, 1).filter(start -> start.length > 0).isPresent());
  }
}
