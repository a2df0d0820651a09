package org.shardspark.internal.audit;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.Baseline;
import org.shardspark.internal.system.BaselinedProof;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.ForeignProofException;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.RunClaim;

/**
 * Holds a folder's proofs of the whole run to the program and the output of its core proofs. A file
 * that is not what its name promises is an {@link InvalidException}.
 */
final class FinalFilesAudit {
  private static final String REMEDY = "Restore it, or remove it and prove again.";
  private static final String ANOTHER_OUTPUT =
      "It proves a run with another output than the core proofs do.";
  private static final List<String> NAMES =
      List.of(
          FileNames.COMPRESSED,
          FileNames.WRAP,
          FileNames.GROTH16,
          FileNames.PLONK,
          FileNames.PROOF);

  private final HadoopFolder folder;
  private final Optional<String> programKey;
  private final Map<String, RunClaim> verified = new LinkedHashMap<>();
  private final Map<String, String> unchecked = new LinkedHashMap<>();
  private Optional<byte[]> revealed = Optional.empty();
  private Optional<List<Integer>> deferredDigest = Optional.empty();

  private FinalFilesAudit(HadoopFolder folder, Optional<String> programKey) {
    this.folder = folder;
    this.programKey = programKey;
  }

  /** Checks all but the output. The folder's key must have been found to be the trusted one. */
  static FinalFilesAudit verify(
      HadoopFolder folder, ProofFolder proofs, Optional<Baseline> baseline) {
    FinalFilesAudit audit = new FinalFilesAudit(folder, proofs.keyRules().programKey());
    NAMES.stream().filter(folder::has).forEach(audit::verifyFile);
    if (folder.has(FileNames.STARK_PROOF)) {
      audit.verifyStarkProof(baseline);
    } else if (baseline.isPresent()) {
      throw new BadInputException(
          "%s has no %s, which is what a baseline is for. Leave out --baseline."
              .formatted(folder, FileNames.STARK_PROOF));
    }
    return audit;
  }

  /** That of the other proofs which a compressed proof has shown to hold. */
  Optional<List<Integer>> deferredDigest() {
    return deferredDigest;
  }

  /** Checks that all prove the output of the run whose last shard has these public values. */
  FinalFiles ofRun(KeyedMachine machine, List<Integer> last) {
    if (revealed.isPresent() && !OutputAudit.isProved(revealed.get(), folder, machine, last)) {
      throw rejected(FileNames.STARK_PROOF, ANOTHER_OUTPUT);
    }
    return ofOutput(machine.outputDigest(last));
  }

  /** Checks that SP1's prove the output with this digest, which the core proofs have. */
  FinalFiles ofOutput(Optional<List<Integer>> digest) {
    verified.forEach(
        (name, claim) -> {
          if (!digest.equals(Optional.of(claim.outputDigest()))) {
            throw rejected(name, ANOTHER_OUTPUT);
          }
        });
    Stream<String> stark = revealed.map(output -> FileNames.STARK_PROOF).stream();
    return new FinalFiles(Stream.concat(verified.keySet().stream(), stark).toList(), unchecked);
  }

  /** The folder's baseline is the prover's, and must only agree with the one that is trusted. */
  private void verifyStarkProof(Optional<Baseline> given) {
    FolderReader files = new FolderReader(folder, REMEDY);
    Baseline trusted;
    try {
      if (!(files.parse(FileNames.STARK_PROOF, FinalFilesAudit::read)
          instanceof BaselinedProof proof)) {
        throw new InvalidException("It is no proof of OpenVM's.");
      }
      require(programKey.isPresent(), "The folder's machine is no known zkVM's.");
      trusted = given.orElseGet(() -> proof.knownBaseline(programKey.orElseThrow()));
      proof.verify(trusted).requireProgram(programKey.orElseThrow());
      revealed = proof.output();
    } catch (ForeignProofException e) {
      unchecked.put(FileNames.STARK_PROOF, String.valueOf(e.getMessage()));
      return;
    } catch (InvalidException e) {
      throw rejected(FileNames.STARK_PROOF, String.valueOf(e.getMessage()));
    }
    if (folder.has(FileNames.BASELINE) && !hasBaseline(trusted)) {
      throw rejected(FileNames.BASELINE, "It is not that of the program and its machine.");
    }
  }

  private boolean hasBaseline(Baseline trusted) {
    try {
      return ProofSystems.readBaseline(folder, FileNames.BASELINE).equals(trusted);
    } catch (BadInputException damaged) {
      return false;
    }
  }

  private void verifyFile(String name) {
    try {
      admit(name, new FolderReader(folder, REMEDY).parse(name, FinalFilesAudit::read));
    } catch (ForeignProofException e) {
      if (!name.equals(FileNames.PROOF) && !name.equals(FileNames.ofMode(e.mode()))) {
        throw rejected(name, ofAnotherMode(e.mode()));
      }
      if (name.equals(FileNames.PROOF) && !isCopyOrCore(e.mode())) {
        throw rejected(name, "It is no copy of " + FileNames.ofMode(e.mode()) + ".");
      }
      unchecked.put(name, String.valueOf(e.getMessage()));
    } catch (InvalidException e) {
      throw rejected(name, String.valueOf(e.getMessage()));
    }
  }

  /** A bridge's {@code save} may have left the core proofs under that name. */
  private boolean isCopyOrCore(String mode) {
    return mode.equals("core") || folder.haveSameBytes(FileNames.PROOF, FileNames.ofMode(mode));
  }

  private void admit(String name, FinalProof proof) {
    require(!(proof instanceof BaselinedProof), "It holds a proof of OpenVM's.");
    String original = name.equals(FileNames.PROOF) ? FileNames.COMPRESSED : name;
    require(original.equals(FileNames.ofMode(proof.mode())), ofAnotherMode(proof.mode()));
    require(
        name.equals(FileNames.WRAP) || proof.output().isPresent(),
        "It has no output, so it is not the file that SP1's SDK loads.");
    require(programKey.isPresent(), "The folder's machine is no known zkVM's.");
    verified.put(name, proof.verify(programKey.orElseThrow()));
    deferredDigest = deferredDigest.or(proof::deferredDigest);
  }

  /** Under such a name, a file that is no proof at all is a damaged one. */
  private static FinalProof read(InputStream input) throws IOException {
    try {
      return ProofSystems.readFinalProof(input);
    } catch (MalformedException e) {
      throw new InvalidException("It cannot be decoded: " + e.getMessage() + ".", e);
    }
  }

  private static String ofAnotherMode(String mode) {
    return "It holds a proof of another mode, " + mode + ".";
  }

  private InvalidException rejected(String name, String cause) {
    return new InvalidException(
        "%s is rejected. %s %s".formatted(folder.describe(name), cause, REMEDY));
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidException(problem);
    }
  }
}
