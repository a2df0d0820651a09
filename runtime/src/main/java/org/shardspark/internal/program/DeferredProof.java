package org.shardspark.internal.program;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.ProofSystem;

/**
 * A compressed proof that a guest is given, in the run's folder. The execution has verified it.
 *
 * @param shownName what messages call it
 * @param digestAfter the field elements of the guest's deferred digest once it has claimed this one
 */
public record DeferredProof(String shownName, List<Integer> digestAfter, WorkFile contents)
    implements Serializable {
  private static final List<Integer> FIRST_DIGEST = Collections.nCopies(8, 0);

  /** The deferred digest of a guest that has claimed just these, which may be none. */
  public static List<Integer> digestOf(List<DeferredProof> proofs) {
    return proofs.isEmpty() ? FIRST_DIGEST : proofs.get(proofs.size() - 1).digestAfter();
  }

  /** One that does not hold is bad input of the run, and says nothing of the run's own proofs. */
  public static void verify(ProofSystem system, String shownName, byte[] proof) {
    try {
      system.verifyDeferred(proof);
    } catch (InvalidException e) {
      throw new BadInputException(
          "The program cannot rely on %s. %s Restore the file, or prove its run again."
              .formatted(shownName, e.getMessage()),
          e);
    }
  }

  /** The bincode of SP1's {@code SP1RecursionProof}. */
  public byte[] read(HadoopFolder work) {
    return contents.read(work);
  }
}
