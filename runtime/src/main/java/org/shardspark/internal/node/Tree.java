package org.shardspark.internal.node;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which neighbours are joined, for so many leaves. It depends on their number alone, so every run
 * of a program gives the same proof.
 *
 * <p>All children of a join but one have a power of the arity as their number of leaves, which
 * takes the fewest joins there can be. The root's last child is the last leaf, and the one before
 * has up to one join, since a run proves those leaves last.
 */
public record Tree(int first, int leaves, List<Tree> children) {
  public static Tree of(int leaves, int arity) {
    return over(0, leaves, arity, List.of(1, arity));
  }

  /** The numbers of children that its joins have. */
  public IntStream arities() {
    return children.isEmpty()
        ? IntStream.empty()
        : IntStream.concat(
                IntStream.of(children.size()), children.stream().flatMapToInt(Tree::arities))
            .distinct();
  }

  /** {@code limits} are on the leaves of the last children, from the end. */
  private static Tree over(int first, int leaves, int arity, List<Integer> limits) {
    List<Integer> sizes = new ArrayList<>();
    int rest = leaves;
    for (int others = Math.min(arity, leaves) - 1; others > 0; others--) {
      int limit = sizes.size() < limits.size() ? limits.get(sizes.size()) : leaves;
      int size = 1;
      while (size * arity <= Math.min(limit, rest - others)) {
        size *= arity;
      }
      sizes.add(size);
      rest -= size;
    }
    List<Tree> children = new ArrayList<>();
    if (leaves > 1) {
      sizes.add(rest);
      sizes.sort(Comparator.reverseOrder());
      int next = first;
      for (int size : sizes) {
        children.add(over(next, size, arity, List.of()));
        next += size;
      }
    }
    return new Tree(first, leaves, children);
  }
}
