package org.shardspark.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.format.Manifest;

class TreeTest {
  private static final int ARITY = 4;

  @Test
  void everyLeafIsJoinedOnceInOrderByTheFewestJoins() {
    for (int leaves : counts()) {
      Tree tree = Tree.of(leaves, ARITY);

      assertThat(leavesOf(tree).toArray()).isEqualTo(IntStream.range(0, leaves).toArray());
      assertThat(joinsOf(tree)).as("of %d", leaves).isEqualTo((leaves + 1) / (ARITY - 1));
      assertThat(tree.arities().boxed().toList()).allMatch(arity -> arity >= 2 && arity <= ARITY);
    }
  }

  @Test
  void theLastLeavesLieRightBelowTheRootAndNoLeafLiesDeep() {
    for (int leaves : counts()) {
      int[] depths = depthsOf(Tree.of(leaves, ARITY)).toArray();
      int balanced = (Bits.logCeiling(leaves) + 1) / 2;

      assertThat(depths[leaves - 1]).isLessThanOrEqualTo(1);
      assertThat(IntStream.of(depths).skip(Math.max(0, leaves - 5)).max().orElseThrow())
          .as("of %d", leaves)
          .isLessThanOrEqualTo(2);
      assertThat(IntStream.of(depths).max().orElseThrow())
          .as("of %d", leaves)
          .isLessThanOrEqualTo(balanced + 2);
    }
  }

  /** Another form would give other bytes, and could not resume a run. */
  @Test
  void theFormIsFixed() {
    assertThat(Tree.of(25, ARITY).children()).extracting(Tree::leaves).containsExactly(16, 4, 4, 1);
    assertThat(Tree.of(30, ARITY).children()).extracting(Tree::leaves).containsExactly(16, 9, 4, 1);
  }

  private static int[] counts() {
    return IntStream.concat(IntStream.rangeClosed(1, 300), IntStream.of(4095, Manifest.MAX_SHARDS))
        .toArray();
  }

  private static IntStream leavesOf(Tree tree) {
    return tree.children().isEmpty()
        ? IntStream.range(tree.first(), tree.first() + tree.leaves())
        : tree.children().stream().flatMapToInt(TreeTest::leavesOf);
  }

  private static IntStream depthsOf(Tree tree) {
    return tree.children().isEmpty()
        ? IntStream.of(0)
        : tree.children().stream().flatMapToInt(TreeTest::depthsOf).map(depth -> depth + 1);
  }

  private static int joinsOf(Tree tree) {
    return tree.children().isEmpty()
        ? 0
        : 1 + tree.children().stream().mapToInt(TreeTest::joinsOf).sum();
  }
}
