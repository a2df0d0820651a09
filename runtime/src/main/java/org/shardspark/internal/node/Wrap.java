package org.shardspark.internal.node;

import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.JoinedRecursion;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Makes sure that the folder has the wrap of its compressed proof, with the output beside it. */
public record Wrap(Compression compression, ProofWriter out) implements Work<NodeReceipt> {
  @Override
  public String name() {
    return "The wrap";
  }

  @Override
  public Class<NodeReceipt> resultType() {
    return NodeReceipt.class;
  }

  @Override
  public NodeReceipt run(Worker worker) {
    NodeProver prover = new NodeProver(name(), compression, worker);
    Steps steps = worker.steps();
    byte[] output = steps.untimed("read", () -> compression.output(worker));
    byte[] wrapped =
        steps
            .untimed(
                "resume",
                () ->
                    Kept.first(
                        new ProofPlace.Named(out, FileNames.WRAP)
                            .read(worker.hadoop()).stream().toList(),
                        file -> joined(prover).verifyWrapped(file, output)))
            .orElseGet(() -> prove(prover, worker));
    steps.run(
        "write",
        () -> {
          out.publish(FileNames.OUTPUT, output, worker.hadoop());
          out.publish(FileNames.WRAP, wrapped, worker.hadoop());
        });
    return prover.receipt();
  }

  private byte[] prove(NodeProver prover, Worker worker) {
    ProofPlace.Target compressed = new ProofPlace.Named(out, FileNames.COMPRESSED);
    byte[] proof = worker.steps().untimed("read", () -> Compression.read(compressed, worker));
    for (NodeKind kind : joined(prover).wrapKinds()) {
      proof = prover.prove(joined(prover).wrap(kind, proof));
    }
    return proof;
  }

  private static JoinedRecursion joined(NodeProver prover) {
    return (JoinedRecursion) prover.recursion();
  }
}
