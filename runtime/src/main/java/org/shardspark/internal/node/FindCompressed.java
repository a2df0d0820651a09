package org.shardspark.internal.node;

import java.util.Optional;
import org.shardspark.internal.format.FileNames;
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
    return worker
        .steps()
        .untimed(
            "resume",
            () -> {
              Recursion recursion = compression.recursion(worker);
              return Kept.first(
                      new ProofPlace.Named(out, FileNames.COMPRESSED)
                          .read(worker.hadoop()).stream().toList(),
                      file -> recursion.verifyCompressed(file, Optional.empty()))
                  .isPresent();
            });
  }
}
