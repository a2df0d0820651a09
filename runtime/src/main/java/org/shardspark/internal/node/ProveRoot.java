package org.shardspark.internal.node;

import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/**
 * A root and its {@link Seal} in one task, so that it is verified once, and has no file of its own.
 */
public record ProveRoot(String name, Compression compression, Children children, ProofWriter out)
    implements Work<NodeReceipt> {
  @Override
  public Class<NodeReceipt> resultType() {
    return NodeReceipt.class;
  }

  @Override
  public NodeReceipt run(Worker worker) {
    NodeProver prover = new NodeProver(name, compression, worker);
    Recursion.Statement statement =
        worker
            .steps()
            .untimed("read", () -> children.statement(prover.recursion(), compression, worker));
    byte[] root = prover.proveUnverified(statement);
    Seal seal = new Seal(compression, null, out, true);
    try {
      seal.publish(() -> seal.fileOf(root, prover, worker), prover, worker);
    } catch (InvalidException rejection) {
      // Another attempt helps only if the proof itself is false.
      prover.verifyOwn(statement.kind(), root);
      throw rejection;
    }
    return prover.receipt();
  }
}
