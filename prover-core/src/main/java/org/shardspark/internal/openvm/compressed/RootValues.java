package org.shardspark.internal.openvm.compressed;

import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;

/**
 * What a node shows of the nodes below it, and of their segments.
 *
 * @param layer 0 for a leaf, 1 for its parent, and 2 for all above
 * @param depth 1 in the third layer, and one more in each above
 * @param internalRecursive unset below the fourth layer
 * @param program the commitment to the executable, if the first segment is the run's
 */
public record RootValues(
    int layer,
    MachineCommit machine,
    int depth,
    KeyCommit internalRecursive,
    Digest program,
    int exitCode,
    int terminates,
    Digest lastRoot) {
  private static final int KEY_WORDS = 2 * Digest.LENGTH;

  /** The layer, three keys, the depth and a fourth key. */
  private static final int OF_KEYS = 2 + 4 * KEY_WORDS;

  /**
   * The instructions' root, two pcs, the exit code, whether it ends, and two roots of the memory.
   */
  private static final int OF_RUN = 4 + 3 * Digest.LENGTH;

  /** They are those of the first two chips. Throws {@link InvalidException} if one is absent. */
  public static RootValues of(SegmentProof proof) {
    int[] keys = valuesOf(proof, 0, OF_KEYS);
    int[] run = valuesOf(proof, 1, OF_RUN);
    int depth = 1 + 3 * KEY_WORDS;
    int pcs = Digest.LENGTH;
    int roots = pcs + 4;
    return new RootValues(
        keys[0],
        new MachineCommit(
            KeyCommit.read(keys, 1),
            KeyCommit.read(keys, 1 + KEY_WORDS),
            KeyCommit.read(keys, 1 + 2 * KEY_WORDS)),
        keys[depth],
        KeyCommit.read(keys, depth + 1),
        Commits.ofProgram(
            Digest.read(run, 0), new VerifyingKey.Start(run[pcs], Digest.read(run, roots))),
        run[pcs + 2],
        run[pcs + 3],
        Digest.read(run, roots + Digest.LENGTH));
  }

  private static int[] valuesOf(SegmentProof proof, int chip, int count) {
    if (proof.chips().size() <= chip || proof.chips().get(chip).publicValues().size() != count) {
      throw new InvalidException("The proof lacks the public values of a whole run.");
    }
    return proof.chips().get(chip).publicValues().stream().mapToInt(Integer::intValue).toArray();
  }
}
