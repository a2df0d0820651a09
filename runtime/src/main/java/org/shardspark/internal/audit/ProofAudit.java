package org.shardspark.internal.audit;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.chain.Chain;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.folder.Trusted;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Proof;

/** Verifies a folder of proofs, a few at a time on all processors. It needs no Spark and no GPU. */
public final class ProofAudit {
  private ProofAudit() {}

  /**
   * Throws {@link InvalidException} for a proof that is rejected or a broken rule across shards,
   * {@link BadInputException} for a proof of the whole run that cannot be checked here, and
   * whatever {@link Trusted#check} throws.
   */
  public static Statement verify(HadoopFolder folder, Trusted trusted) {
    Statement statement = audit(folder, trusted);
    statement.finals().requireAllChecked(folder);
    return statement;
  }

  private static Statement audit(HadoopFolder folder, Trusted trusted) {
    ProofFolder proofs = ProofFolder.open(folder);
    trusted.check(proofs);
    requireNoUnlistedProof(folder, proofs.shardCount());
    KeyedMachine machine = proofs.keyedMachine();
    FinalFilesAudit finals = FinalFilesAudit.verify(folder, proofs, trusted.baseline());
    verifyShards(
        folder, proofs, finals.deferredDigest().map(machine::chain).orElseGet(machine::chain));
    List<Integer> last = proofs.readProof(proofs.shardCount() - 1).publicValues();
    OutputAudit.check(folder, machine, last);
    FactsAudit.check(folder, proofs, last);
    return new Statement(folder, proofs, finals.ofRun(machine, last));
  }

  /**
   * The same for whoever has just proved the folder, and so has chosen its machine and baseline,
   * and has had gnark's proofs verified by the bridge.
   */
  public static Statement verifyOwn(HadoopFolder folder) {
    return audit(
        folder,
        new Trusted(
            Optional.of(new TrustedMachine(folder, FileNames.MACHINE)),
            Optional.empty(),
            Optional.empty(),
            Optional.of(FileNames.BASELINE)
                .filter(name -> folder.has(FileNames.STARK_PROOF))
                .map(name -> ProofSystems.readBaseline(folder, name)),
            Optional.empty()));
  }

  /** Only the shards' proofs and these rules across them, whoever chose the machine and the key. */
  public static void verifyShards(HadoopFolder folder, ProofFolder proofs, Optional<Chain> rules) {
    ChainVerifier chain = new ChainVerifier(rules);
    int window = window(proofs.keyedMachine().codec().maxBytes());
    for (int first = 0; first < proofs.shardCount(); first += window) {
      IntStream.range(first, Math.min(first + window, proofs.shardCount()))
          .parallel()
          .mapToObj(shard -> verifyShard(folder, proofs, shard))
          .toList()
          .forEach(chain::add);
    }
    chain.finish();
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
