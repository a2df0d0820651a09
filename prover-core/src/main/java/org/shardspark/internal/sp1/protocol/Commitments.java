package org.shardspark.internal.sp1.protocol;

import java.util.List;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.sp1.machine.Stacking;

/** How a Merkle root is bound to the shape of what it commits to. */
public final class Commitments {
  private Commitments() {}

  /** For a tree of 2^logLeaves leaves of {@code leafWidth} elements. */
  public static Digest tensor(Hashing hashing, Digest root, int logLeaves, int leafWidth) {
    return hashing.compress(root, hashing.hash(logLeaves, leafWidth));
  }

  /** For the blocks of a {@link Stacking}, fillers included. */
  public static Digest jagged(Hashing hashing, Digest tensor, List<Stacking.Block> blocks) {
    int count = blocks.size();
    int[] shape = new int[1 + 2 * count];
    shape[0] = count;
    for (int i = 0; i < count; i++) {
      shape[1 + i] = blocks.get(i).rows();
      shape[1 + count + i] = blocks.get(i).columns();
    }
    return hashing.compress(tensor, hashing.hash(shape));
  }
}
