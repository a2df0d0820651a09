package org.shardspark.internal.testing.backends;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.transcript.Challenger;

/** Holds a back end to the proofs that {@code shardspark-sp1 prove} made of a batch. */
public final class Sp1Comparison {
  private Sp1Comparison() {}

  /** Takes a batch and SP1's proofs of it, and compares on the CPU. */
  public static void main(String[] folders) {
    try (Backend backend = new CpuBackend(Runtime.getRuntime().availableProcessors())) {
      compare(backend, Path.of(folders[0]), Path.of(folders[1]));
    }
  }

  /**
   * Proves each shard with SP1's grinding witnesses, and prints a line for it. Throws {@link
   * AssertionError} at the first word of a transcript, or else the first byte, that is not SP1's.
   */
  public static void compare(Backend backend, Path batchFolder, Path proofFolder) {
    Batch batch = Batch.open(new LocalFolder(batchFolder));
    ProofFolder proofs = ProofFolder.open(new LocalFolder(proofFolder));
    require(
        proofs.shardCount() == batch.shardCount(), "The folders differ in their numbers of shards");
    ShardVerifier verifier = new ShardVerifier(batch.machine(), batch.key());
    try (Prover prover =
        Prover.open(
            backend, batch.machine(), batch.key(), batch.readPreprocessed(ByteBuffer::allocate))) {
      for (int shard = 0; shard < batch.shardCount(); shard++) {
        ShardProof theirs = Batch.proof(proofs, shard);
        ProofOptions options =
            ProofOptions.DEFAULT
                .withWitnesses(theirs.witnesses())
                .withListener(follow(verifier, theirs, shard));
        ProvedShard<ShardProof> ours =
            prover.prove(batch.readShard(shard, ByteBuffer::allocate), options);
        byte[] bytes = ShardProofs.CODEC.encode(ours.proof());
        require(
            Sha256.of(bytes).equals(proofs.manifest().shards().get(shard).proofDigest()),
            "Shard %d differs at byte %d"
                .formatted(shard, Arrays.mismatch(bytes, ShardProofs.CODEC.encode(theirs))));
        System.out.printf(
            "Shard %d is SP1's proof: witnesses %s, SHA-256 %s, %s%n",
            shard, options.witnesses(), Sha256.of(bytes), ours.times());
      }
    }
  }

  /** Fails inside the stage that leaves the proof's transcript, so that the stack names it. */
  private static Challenger.Listener follow(ShardVerifier verifier, ShardProof proof, int shard) {
    List<Integer> words = new ArrayList<>();
    verifier.verify(proof, (sampled, word) -> words.add(word));
    AtomicInteger position = new AtomicInteger();
    return (sampled, word) -> {
      int index = position.getAndIncrement();
      if (word != words.get(index)) {
        throw new AssertionError(
            "Word %d of shard %d's transcript is %d, and SP1's is %d"
                .formatted(index, shard, word, words.get(index)));
      }
    };
  }

  private static void require(boolean condition, String failure) {
    if (!condition) {
      throw new AssertionError(failure);
    }
  }
}
