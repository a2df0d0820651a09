package org.shardspark.internal.testing.plain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.testing.Samples;

/**
 * A Merkle tree with every node written out. Node 1 is the root, and i has the children 2i and 2i +
 * 1.
 */
public record PlainTree(List<int[]> leaves, List<Digest> nodes) {
  public static PlainTree of(Hashing hashing, List<int[]> leaves, Function<int[], Digest> hash) {
    Digest[] nodes = new Digest[2 * leaves.size()];
    for (int i = nodes.length - 1; i > 0; i--) {
      nodes[i] =
          i >= leaves.size()
              ? hash.apply(leaves.get(i - leaves.size()))
              : hashing.compress(nodes[2 * i], nodes[2 * i + 1]);
    }
    return new PlainTree(leaves, Arrays.asList(nodes));
  }

  public Digest root() {
    return nodes.get(1);
  }

  /** The last leaf, the first one twice, and two others. */
  public int[] queries(Samples samples) {
    int count = leaves.size();
    return new int[] {count - 1, 0, samples.below(count), samples.below(count), 0};
  }

  public void check(MerkleOpening opening, int[] queries) {
    assertThat(opening.root()).isEqualTo(root());
    assertThat(1 << opening.logLeaves()).isEqualTo(leaves.size());
    assertThat(opening.leafWidth()).isEqualTo(leaves.get(0).length);
    for (int i = 0; i < queries.length; i++) {
      assertThat(opening.leaves().get(i))
          .as("leaf %d", queries[i])
          .isEqualTo(leaves.get(queries[i]));
      assertThat(opening.paths().get(i)).as("path %d", queries[i]).isEqualTo(path(queries[i]));
    }
  }

  private int[] path(int leaf) {
    return IntStream.iterate(leaves.size() + leaf, node -> node > 1, node -> node / 2)
        .flatMap(node -> IntStream.range(0, Digest.LENGTH).map(nodes.get(node ^ 1)::word))
        .toArray();
  }
}
