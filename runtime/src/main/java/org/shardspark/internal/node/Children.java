package org.shardspark.internal.node;

import java.io.Serializable;
import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Worker;

/** What a node of the tree verifies. */
public sealed interface Children extends Serializable {
  Recursion.Statement statement(Recursion recursion, Compression compression, Worker worker);

  /** A shard's proof. The claims are those of the whole run. */
  record Shard(ProofPlace.Target proof, Recursion.Claims claims) implements Children {
    @Override
    public Recursion.Statement statement(
        Recursion recursion, Compression compression, Worker worker) {
      try {
        return recursion.normalize(Compression.read(proof, worker), claims);
      } catch (BadInputException e) {
        throw new BadInputException(
            "It %s. Prove the program again, with smaller shards.".formatted(e.getMessage()), e);
      }
    }
  }

  /** A proof that the guest was given, which lies beside the program's key. */
  record Deferred(DeferredProof proof, Recursion.Claims before) implements Children {
    @Override
    public Recursion.Statement statement(
        Recursion recursion, Compression compression, Worker worker) {
      return recursion.defer(proof.read(compression.folder(worker)), before);
    }
  }

  /** Neighbours, in their order. */
  record Nodes(List<ProofPlace.Target> files, boolean root) implements Children {
    @Override
    public Recursion.Statement statement(
        Recursion recursion, Compression compression, Worker worker) {
      return recursion.join(files.stream().map(file -> NodeFile.read(file, worker)).toList(), root);
    }
  }
}
