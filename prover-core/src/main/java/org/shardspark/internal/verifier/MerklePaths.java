package org.shardspark.internal.verifier;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;

/** Follows paths in one tree. They meet near the root, so shared nodes are hashed once. */
public final class MerklePaths {
  private record Children(Digest left, Digest right) {}

  private final Hashing hashing;
  private final Map<Children, Digest> parents = new ConcurrentHashMap<>();

  private MerklePaths(Hashing hashing) {
    this.hashing = hashing;
  }

  /**
   * Whether each query's path takes its leaf to the root. A path is the words of its digests, from
   * the leaf's sibling up.
   */
  public static boolean leadTo(
      Hashing hashing, Digest root, int[] indices, List<Digest> leaves, List<int[]> paths) {
    MerklePaths tree = new MerklePaths(hashing);
    return IntStream.range(0, indices.length)
        .parallel()
        .allMatch(
            query -> tree.root(leaves.get(query), indices[query], paths.get(query)).equals(root));
  }

  private Digest root(Digest leaf, int index, int[] path) {
    Digest node = leaf;
    for (int level = 0; level < path.length / Digest.LENGTH; level++) {
      Digest sibling = Digest.read(path, level * Digest.LENGTH);
      node =
          parents.computeIfAbsent(
              (index >> level & 1) == 0 ? new Children(node, sibling) : new Children(sibling, node),
              children -> hashing.compress(children.left(), children.right()));
    }
    return node;
  }
}
