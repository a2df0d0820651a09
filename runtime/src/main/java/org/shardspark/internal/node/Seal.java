package org.shardspark.internal.node;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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
    NodeProver host = new NodeProver(name(), compression, worker);
    ProofPlace.Target kept = new ProofPlace.Named(out, host.recursion().compressedName());
    Supplier<byte[]> file =
        root == null
            ? () -> Compression.read(kept, worker)
            : () -> fileOf(NodeFile.read(root, worker), host, worker);
    publish(file, host, worker);
    return true;
  }

  byte[] fileOf(byte[] node, NodeProver host, Worker worker) {
    return host.recursion().compressedFile(node, compression.output(worker), host);
  }

  void publish(Supplier<byte[]> unverified, NodeProver host, Worker worker) {
    Recursion recursion = host.recursion();
    List<Map.Entry<String, byte[]>> files =
        host.timed(
            "verify",
            () -> {
              byte[] file = unverified.get();
              recursion.verifyCompressed(file, Optional.of(compression.output(worker)), host);
              return recursion.filesWith(file, isLast, host);
            });
    worker
        .steps()
        .run(
            "write",
            () ->
                files.forEach(
                    file -> out.publish(file.getKey(), file.getValue(), worker.hadoop())));
  }
}
