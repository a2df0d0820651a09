package org.shardspark.internal.request;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.shardspark.internal.audit.OutputAudit;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.work.Node;

/** Takes shards in any order, and applies the rules across shards as soon as each has its turn. */
final class Tally {
  /** The driver's own writes have no scheduler to retry them. */
  private static final int FINISHING_ATTEMPTS = 4;

  private final Setup setup;
  private final int shards;
  private final ChainVerifier chain;
  private final List<Manifest.Shard> entries = new ArrayList<>();
  private final Map<Integer, ProofReceipt> early = new HashMap<>();
  private final Node<Tally> full = new Node<>();
  private List<Integer> lastPublicValues = List.of();

  /** {@code claims} is the digest of the other proofs that the run's tree verifies. */
  Tally(Setup setup, int shards, List<Integer> claims) {
    this.setup = setup;
    this.shards = shards;
    this.chain = new ChainVerifier(setup.keyedMachine().chain(claims));
  }

  void add(int shard, ProofReceipt receipt) {
    early.put(shard, receipt);
    for (var next = early.remove(entries.size());
        next != null;
        next = early.remove(entries.size())) {
      chain.add(next.publicValues());
      entries.add(next.entry());
      lastPublicValues = next.publicValues();
    }
    if (entries.size() == shards) {
      chain.finish();
      full.complete(this);
    }
  }

  /** Completes once every shard has been added. */
  Node<Tally> full() {
    return full;
  }

  /** Writes the manifest. {@code source} holds the setup's files and the output. */
  Manifest finish(OutputFolder out, HadoopFolder source, OptionalLong cycles) {
    for (int attempt = 1; ; attempt++) {
      try {
        RunFacts run = OutputAudit.checkedFacts(source, setup, lastPublicValues, cycles);
        Manifest manifest = new Manifest(setup.machineDigest(), setup.keyDigest(), run, entries);
        out.finish(source, manifest);
        return manifest;
      } catch (UncheckedIOException e) {
        if (attempt == FINISHING_ATTEMPTS) {
          throw e;
        }
        Waits.backOff(attempt - 1);
      }
    }
  }
}
