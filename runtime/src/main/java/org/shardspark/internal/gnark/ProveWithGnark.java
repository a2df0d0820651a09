package org.shardspark.internal.gnark;

import java.io.InputStream;
import java.util.Optional;
import java.util.function.Predicate;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.CircuitKey;
import org.shardspark.internal.bridge.Gnark;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/**
 * Has gnark prove a folder's wrap proof, and leaves the SDK's file beside it. gnark's proofs are
 * random, so a file that verifies is kept, whichever attempt or run has made it.
 */
public record ProveWithGnark(ShippedBridge bridge, Circuits circuits, ProofWriter writer)
    implements Work<CircuitKey> {
  /** Plonk takes ten minutes or more on a large machine, and shows no progress. */
  private static final int STEP_TIMEOUTS = 8;

  /** Beside the output, a file has less than 5 KB. */
  private static final int MAX_PROOF_BYTES = 1 << 16;

  @Override
  public String name() {
    return "The " + circuits.system().title() + " proof";
  }

  @Override
  public Class<CircuitKey> resultType() {
    return CircuitKey.class;
  }

  @Override
  public Optional<String> affinity() {
    return circuits.affinity();
  }

  @Override
  public CircuitKey run(Worker worker) {
    Steps steps = worker.steps();
    HadoopFolder folder = HadoopFolder.at(writer.folder(), worker.hadoop());
    Gnark.HandOver run = steps.untimed("read", () -> read(folder));
    String name = circuits.system().fileName();
    int limit = run.output().length + MAX_PROOF_BYTES;
    try (Lease<Bridge> process = bridge.lease(worker)) {
      Gnark gnark = circuits.through(steps.untimed("bridge", process::get));
      CircuitKey key = steps.untimed("circuits", gnark::check);
      Predicate<byte[]> verifies = file -> gnark.accepts(run, file);
      if (steps.untimed("verify", () -> folder.read(name, limit).filter(verifies).isEmpty())) {
        byte[] file = steps.slow("gnark", STEP_TIMEOUTS, () -> gnark.prove(run));
        steps.run("write", () -> writer.publish(name, file, limit, verifies, worker.hadoop()));
      }
      steps.run("write", () -> offer(folder, name, worker));
      return key;
    }
  }

  private void offer(HadoopFolder folder, String name, Worker worker) {
    byte[] file = new FolderReader(folder, "Run again.").parse(name, InputStream::readAllBytes);
    writer.publish(FileNames.PROOF, file, worker.hadoop());
  }

  private static Gnark.HandOver read(HadoopFolder folder) {
    FolderReader files = new FolderReader(folder, "Run again.");
    return new Gnark.HandOver(
        folder.describe(FileNames.WRAP),
        files.parse(FileNames.WRAP, InputStream::readAllBytes),
        files.parse(FileNames.OUTPUT, InputStream::readAllBytes));
  }
}
