package org.shardspark.internal.node;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Whether an earlier run has left a compressed proof of the program in the folder. */
public record FindCompressed(Compression compression, ProofWriter out) implements Work<Boolean> {
  @Override
  public String name() {
    return "The earlier compressed proof";
  }

  @Override
  public Class<Boolean> resultType() {
    return Boolean.class;
  }

  @Override
  public Boolean run(Worker worker) {
    NodeProver host = new NodeProver(name(), compression, worker);
    Recursion recursion = host.recursion();
    ProofPlace.Target place = new ProofPlace.Named(out, recursion.compressedName());
    List<byte[]> found =
        worker.steps().untimed("resume", () -> place.read(worker.hadoop())).stream().toList();
    return worker
        .steps()
        .untimed(
            "resume",
            () ->
                Kept.first(found, file -> recursion.verifyCompressed(file, Optional.empty(), host)))
        .isPresent();
  }
}
