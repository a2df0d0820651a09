package org.shardspark.internal.verifier;

import java.util.HashMap;
import java.util.Map;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hasher;

/** Follows the paths of an opening. They meet near the root, so shared nodes are hashed once. */
final class MerklePaths {
  private record Children(Digest left, Digest right) {
    Digest parent() {
      return Hasher.compress(left, right);
    }
  }

  private MerklePaths() {}

  static boolean leadToRoot(MerkleOpening opening, int[] indices) {
    Map<Children, Digest> parents = new HashMap<>();
    for (int query = 0; query < indices.length; query++) {
      Digest node = Hasher.hash(opening.leaves().get(query));
      int index = indices[query];
      int[] path = opening.paths().get(query);
      for (int start = 0; start < path.length; start += Digest.LENGTH) {
        Digest sibling = Digest.read(path, start);
        Children children =
            index % 2 == 0 ? new Children(node, sibling) : new Children(sibling, node);
        node = parents.computeIfAbsent(children, Children::parent);
        index /= 2;
      }
      if (!node.equals(opening.root())) {
        return false;
      }
    }
    return true;
  }
}
