package org.shardspark.internal.program;

import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Moves a proof that was made before its shard had a number. */
public record NumberProof(ProofPlace.Waiting from, ProofPlace.Numbered to, String digest)
    implements Work<Boolean> {
  @Override
  public String name() {
    return "Numbering shard " + to.shard();
  }

  @Override
  public Class<Boolean> resultType() {
    return Boolean.class;
  }

  @Override
  public Boolean run(Worker worker) {
    worker.steps().run("write", () -> move(worker.hadoop()));
    return true;
  }

  /** An earlier attempt may have moved it. */
  private void move(Configuration hadoop) {
    HadoopFolder folder = HadoopFolder.at(from.folder(), hadoop);
    byte[] proof =
        Stream.of(from, to)
            .flatMap(file -> file.read(hadoop).stream())
            .filter(bytes -> Sha256.of(bytes).equals(digest))
            .findFirst()
            .orElseThrow(
                () ->
                    new HostException(
                        folder.describe(from.name())
                            + " was removed or damaged during the run. Check the storage, and run again to resume."));
    to.publish(proof, hadoop);
    folder.delete(from.name());
  }
}
