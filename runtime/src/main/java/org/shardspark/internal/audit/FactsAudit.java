package org.shardspark.internal.audit;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.RunFacts;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.KeyedMachine;

/** Holds what a manifest says of a run to the proofs, so that a script may read it afterwards. */
final class FactsAudit {
  private FactsAudit() {}

  /**
   * Throws {@link InvalidException} for a member that disagrees. Nothing can be said of the cycles.
   *
   * @param publicValues those of the run's last shard
   */
  static void check(HadoopFolder folder, ProofFolder proofs, List<Integer> publicValues) {
    RunFacts said = proofs.manifest().run();
    KeyedMachine machine = proofs.keyedMachine();
    if (differs(said.programKey(), proofs.keyRules().programKey())) {
      throw untrue(folder, "a program key that is not that of " + FileNames.KEY);
    }
    if (differs(said.outputDigest(), OutputAudit.committedDigest(machine, publicValues))) {
      throw untrue(folder, "a digest of the output that the program did not commit to");
    }
    Optional<byte[]> output = said.output().map(HexFormat.of()::parseHex);
    if (output.isPresent() && !OutputAudit.isProved(output.get(), folder, machine, publicValues)) {
      throw untrue(folder, "an output that the program did not commit to");
    }
  }

  private static boolean differs(Optional<String> said, Optional<String> proved) {
    return said.isPresent() && !said.equals(proved);
  }

  private static InvalidException untrue(Folder folder, String claim) {
    return new InvalidException(
        "%s states %s. Copy the proofs again, or remove that file and prove again."
            .formatted(folder.describe(FileNames.MANIFEST), claim));
  }
}
