package org.shardspark.internal.audit;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.TrustedKey;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.Proof;

/** Verifies a folder of proofs, a few at a time on all processors. It needs no Spark and no GPU. */
public final class ProofAudit {
  private ProofAudit() {}

  /**
   * Throws {@link InvalidException} for a proof that is rejected, a broken rule across shards, or
   * another key or machine than the trusted ones.
   */
  public static ProofFolder verify(
      HadoopFolder folder, Optional<TrustedKey> trustedKey, Optional<TrustedMachine> machine) {
    ProofFolder proofs = ProofFolder.open(folder);
    machine.ifPresent(trusted -> trusted.check(proofs));
    if (trustedKey.isPresent() && !trustedKey.get().isOf(proofs.program())) {
      throw new InvalidException(
          "%s holds proofs of another program: its key is %s, and the trusted one is %s."
              .formatted(folder, proofs.keyDigest(), trustedKey.get().digest()));
    }
    requireNoUnlistedProof(folder, proofs.shardCount());
    ChainVerifier chain = new ChainVerifier(proofs.program().chain());
    int window = window(proofs.program().codec().maxBytes());
    for (int first = 0; first < proofs.shardCount(); first += window) {
      IntStream.range(first, Math.min(first + window, proofs.shardCount()))
          .parallel()
          .mapToObj(shard -> verifyShard(folder, proofs, shard))
          .toList()
          .forEach(chain::add);
    }
    chain.finish();
    OutputAudit.check(
        folder, proofs.program(), proofs.readProof(proofs.shardCount() - 1).publicValues());
    return proofs;
  }

  /** As many proofs as there are processors, if the heap holds that many of the largest. */
  private static int window(int maxProofBytes) {
    Runtime jvm = Runtime.getRuntime();
    long fitting = jvm.maxMemory() / (16L * maxProofBytes);
    return (int) Math.max(1, Math.min(jvm.availableProcessors(), fitting));
  }

  private static void requireNoUnlistedProof(HadoopFolder folder, int shards) {
    if (folder.has(FileNames.proof(shards))) {
      throw new InvalidException(
          folder.describe(FileNames.proof(shards))
              + " is not in the manifest. Copy the proofs again, or prove the batch again.");
    }
  }

  /** Returns the public values. */
  private static List<Integer> verifyShard(HadoopFolder folder, ProofFolder proofs, int shard) {
    Proof proof = proofs.readProof(shard);
    try {
      proof.verify();
    } catch (InvalidException e) {
      throw new InvalidException(
          folder.describe(FileNames.proof(shard)) + ": " + e.getMessage(), e);
    }
    return proof.publicValues();
  }
}
