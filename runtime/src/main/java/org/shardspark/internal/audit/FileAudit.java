package org.shardspark.internal.audit;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.util.function.Supplier;
import org.apache.hadoop.security.AccessControlException;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.folder.Trusted;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.BaselinedProof;
import org.shardspark.internal.system.FinalProof;
import org.shardspark.internal.system.ForeignProofException;

/** Verifies a proof of a whole run in one file. It needs no Spark, no bridge and no GPU. */
public final class FileAudit {
  private static final String REMEDY =
      "Name a proof.bin, a wrap.bin or a stark.proof, or a folder of proofs.";

  private FileAudit() {}

  /** Whether it is one, or was meant to be and is missing. */
  public static boolean namesAFile(HadoopFolder place) {
    try {
      return place.isFile() || (place.name().matches(".*\\.(bin|proof)") && !place.exists());
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof AccessDeniedException
          || e.getCause() instanceof AccessControlException) {
        throw new BadInputException(
            "Access to %s is denied. Check the credentials and the permissions.".formatted(place),
            e);
      }
      throw e;
    }
  }

  /**
   * Throws {@link InvalidException} for a proof that is damaged or rejected, and {@link
   * BadInputException} for any other file, or if no program is trusted.
   */
  public static FileStatement verify(HadoopFolder file, Trusted trusted) {
    FolderReader files = new FolderReader(file.parent(), REMEDY);
    return verify(
        file.toString(), () -> files.parse(file.name(), ProofSystems::readFinalProof), trusted);
  }

  /** The same for a file's contents. */
  public static FileStatement verify(byte[] contents, Trusted trusted) {
    return verify("The file", () -> parse(contents), trusted);
  }

  private static FileStatement verify(String file, Supplier<FinalProof> reader, Trusted trusted) {
    String programKey = trusted.soleProgramKey();
    try {
      FinalProof proof = reader.get();
      return new FileStatement(
          proof,
          trusted
              .baseline()
              .map(own -> baselined(file, proof).verify(own))
              .orElseGet(() -> proof.verify(programKey)));
    } catch (ForeignProofException e) {
      throw new BadInputException("%s holds %s.".formatted(file, e.getMessage()), e);
    } catch (InvalidException e) {
      throw new InvalidException("%s is rejected. %s".formatted(file, e.getMessage()), e);
    }
  }

  private static BaselinedProof baselined(String file, FinalProof proof) {
    if (proof instanceof BaselinedProof baselined) {
      return baselined;
    }
    throw new BadInputException(
        "%s holds a proof of %s, which has no baseline. Give --program-key in place of --baseline."
            .formatted(file, proof.system().bridge().zkVm()));
  }

  private static FinalProof parse(byte[] contents) {
    try {
      return ProofSystems.readFinalProof(new ByteArrayInputStream(contents));
    } catch (MalformedException e) {
      throw new BadInputException(
          "Cannot read the file: %s. Give the bytes of a proof.bin, a wrap.bin or a stark.proof."
              .formatted(e.getMessage()),
          e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
