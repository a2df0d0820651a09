package org.shardspark.internal.commit;

import java.util.List;
import org.shardspark.internal.hash.Digest;

/**
 * Some leaves of a tree with their paths, one for each query. A path is the words of its digests,
 * from the leaf's sibling up.
 */
public record MerkleOpening(
    Digest root, int logLeaves, int leafWidth, List<int[]> leaves, List<int[]> paths) {}
