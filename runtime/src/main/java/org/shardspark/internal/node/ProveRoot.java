package org.shardspark.internal.node;

import java.util.List;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Goes from the lowest node over a whole run to the compressed proof, in one {@link Climb}. */
public record ProveRoot(
    String name, Compression compression, int layer, Children children, ProofWriter out)
    implements Work<ProveRoot.Receipts> {
  /** From that node up. */
  public record Receipts(List<NodeReceipt> nodes) {}

  @Override
  public Class<Receipts> resultType() {
    return Receipts.class;
  }

  @Override
  public Receipts run(Worker worker) {
    Climb climb = new Climb(name, compression, worker);
    climb.from(layer, recursion -> children.statement(recursion, compression, worker));
    return new Receipts(climb.seal(out));
  }
}
