package org.shardspark.internal.audit;

import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.ForeignProofException;
import org.shardspark.internal.system.RunClaim;

/**
 * Holds a folder's proofs of the whole run to the program and the output of its core proofs. A file
 * that is not what its name promises is an {@link InvalidException}.
 */
final class FinalFilesAudit {
  private static final String REMEDY = "Restore it, or remove it and prove again.";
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
  private Optional<List<Integer>> deferredDigest = Optional.empty();

  private FinalFilesAudit(HadoopFolder folder, Optional<String> programKey) {
    this.folder = folder;
    this.programKey = programKey;
  }

  /** Checks all but the output. The folder's key must have been found to be the trusted one. */
  static FinalFilesAudit verify(HadoopFolder folder, ProofFolder proofs) {
    FinalFilesAudit audit = new FinalFilesAudit(folder, proofs.keyRules().programKey());
    NAMES.stream().filter(folder::has).forEach(audit::verifyFile);
    return audit;
  }

  /** That of the other proofs which a compressed proof has shown to hold. */
  Optional<List<Integer>> deferredDigest() {
    return deferredDigest;
  }

  /** Checks that all prove the output with this digest, which the core proofs have. */
  FinalFiles ofOutput(Optional<List<Integer>> digest) {
    verified.forEach(
        (name, claim) -> {
          if (!digest.equals(Optional.of(claim.outputDigest()))) {
            throw rejected(name, "It proves a run with another output than the core proofs do.");
          }
        });
    return new FinalFiles(List.copyOf(verified.keySet()), unchecked);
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
