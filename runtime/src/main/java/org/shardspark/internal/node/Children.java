package org.shardspark.internal.node;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.JoinedRecursion;
import org.shardspark.internal.system.LayeredRecursion;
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
        return ((JoinedRecursion) recursion).normalize(Compression.read(proof, worker), claims);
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
      return ((JoinedRecursion) recursion).defer(proof.read(compression.folder(worker)), before);
    }
  }

  /** Neighbours, in their order. */
  record Nodes(List<ProofPlace.Target> files, boolean root) implements Children {
    @Override
    public Recursion.Statement statement(
        Recursion recursion, Compression compression, Worker worker) {
      return ((JoinedRecursion) recursion)
          .join(files.stream().map(file -> NodeFile.read(file, worker)).toList(), root);
    }
  }

  /** Neighbouring shards' proofs from the number {@code first} on, for a tree in layers. */
  record Shards(List<ProofPlace.Target> proofs, ProofWriter out, int first) implements Children {
    @Override
    public Recursion.Statement statement(
        Recursion recursion, Compression compression, Worker worker) {
      return ((LayeredRecursion) recursion)
          .over(0, IntStream.range(0, proofs.size()).mapToObj(i -> read(i, worker)).toList());
    }

    /** A proof that had no number may have got it since. It is copied before it is removed. */
    private byte[] read(int index, Worker worker) {
      return proofs
          .get(index)
          .read(worker.hadoop())
          .orElseGet(() -> Compression.read(new ProofPlace.Numbered(out, first + index), worker));
    }
  }

  /** Neighbours in the layer below this one. */
  record Layer(int layer, List<ProofPlace.Target> files) implements Children {
    @Override
    public Recursion.Statement statement(
        Recursion recursion, Compression compression, Worker worker) {
      return ((LayeredRecursion) recursion)
          .over(layer, files.stream().map(file -> NodeFile.read(file, worker)).toList());
    }
  }
}
