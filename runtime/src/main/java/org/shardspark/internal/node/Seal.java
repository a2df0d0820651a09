package org.shardspark.internal.node;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/**
 * Checks the root against the program's key and output, and leaves both as the compressed proof.
 *
 * @param root null if the folder has the compressed proof already
 * @param isLast whether no later step makes a file for the SDK
 */
public record Seal(
    Compression compression, ProofPlace.@Nullable Target root, ProofWriter out, boolean isLast)
    implements Work<Boolean> {
  @Override
  public String name() {
    return "The compressed proof";
  }

  @Override
  public Class<Boolean> resultType() {
    return Boolean.class;
  }

  @Override
  public Boolean run(Worker worker) {
    byte[] file = worker.steps().untimed("verify", () -> verified(worker));
    List<String> names =
        isLast ? List.of(FileNames.COMPRESSED, FileNames.PROOF) : List.of(FileNames.COMPRESSED);
    worker
        .steps()
        .run("write", () -> names.forEach(name -> out.publish(name, file, worker.hadoop())));
    return true;
  }

  private byte[] verified(Worker worker) {
    Recursion recursion = compression.recursion(worker);
    byte[] output = compression.output(worker);
    byte[] file =
        root == null
            ? Compression.read(new ProofPlace.Named(out, FileNames.COMPRESSED), worker)
            : recursion.compressedFile(NodeFile.read(root, worker), output);
    recursion.verifyCompressed(file, Optional.of(output));
    return file;
  }
}
