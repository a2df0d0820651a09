package org.shardspark.internal.node;

import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Makes sure that a verified node of the tree is in its place. */
public record ProveNode(String name, Compression compression, Children children, ProofPlace place)
    implements Work<NodeReceipt> {
  @Override
  public Class<NodeReceipt> resultType() {
    return NodeReceipt.class;
  }

  @Override
  public NodeReceipt run(Worker worker) {
    NodeProver prover = new NodeProver(name, compression, worker);
    Recursion recursion = prover.recursion();
    Steps steps = worker.steps();
    Recursion.Statement statement =
        steps.untimed("read", () -> children.statement(recursion, compression, worker));
    byte[] node =
        steps
            .untimed(
                "resume",
                () ->
                    Kept.first(
                        place.candidates(worker.hadoop()).stream()
                            .filter(file -> NodeFile.isOf(statement, file))
                            .map(NodeFile::nodeIn)
                            .toList(),
                        bytes -> recursion.verify(statement.kind(), bytes, prover)))
            .orElseGet(() -> prover.prove(statement));
    steps.run("write", () -> place.publish(NodeFile.of(statement, node), worker.hadoop()));
    return prover.receipt();
  }
}
