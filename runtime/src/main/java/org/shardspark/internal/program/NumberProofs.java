package org.shardspark.internal.program;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Moves proofs that were made before their shards had numbers. */
public record NumberProofs(List<Move> moves) implements Work<Boolean> {
  public record Move(ProofPlace.Target from, ProofPlace.Numbered to, String digest)
      implements Serializable {}

  @Override
  public String name() {
    return "Numbering the proofs";
  }

  @Override
  public Class<Boolean> resultType() {
    return Boolean.class;
  }

  @Override
  public Boolean run(Worker worker) {
    moves.forEach(move -> worker.steps().run("write", () -> apply(move, worker.hadoop())));
    return true;
  }

  /** An earlier attempt may have moved it. */
  private static void apply(Move move, Configuration hadoop) {
    HadoopFolder folder = HadoopFolder.at(move.from.folder(), hadoop);
    byte[] proof =
        Stream.of(move.from, move.to)
            .flatMap(file -> file.read(hadoop).stream())
            .filter(bytes -> Sha256.of(bytes).equals(move.digest))
            .findFirst()
            .orElseThrow(
                () ->
                    new HostException(
                        folder.describe(move.from.name())
                            + " was removed or damaged during the run. Check the storage, and run again to resume."));
    move.to.publish(proof, hadoop);
    folder.delete(move.from.name());
  }
}
