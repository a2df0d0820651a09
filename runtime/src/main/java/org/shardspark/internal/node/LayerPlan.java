package org.shardspark.internal.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Plans a tree in layers while its shards are still being cut. The plan depends on their number
 * alone, so every run of a program gives the same proof.
 *
 * <p>Nodes are filled from the left, which takes the fewest layers there can be. What follows the
 * last shard is one node in each of them.
 */
public final class LayerPlan {
  /** The layer of the shards themselves. */
  private static final int SHARDS = -1;

  /** A node or a shard, by the shards that it covers. */
  public record Span(int layer, int first, int last) {
    public static Span ofShard(int shard) {
      return new Span(SHARDS, shard, shard);
    }
  }

  public record Parent(Span span, List<Span> children) {}

  private final IntUnaryOperator arity;
  private final Consumer<Parent> planned;

  /** By layer, the children of its next node. */
  private final Map<Integer, List<Span>> open = new HashMap<>();

  private int placed;

  /** {@code planned} takes every node but the top, each after its children. */
  public LayerPlan(IntUnaryOperator arity, Consumer<Parent> planned) {
    this.arity = arity;
    this.planned = planned;
  }

  /** The run has so many shards, or more. */
  public void grow(int shards) {
    for (; placed < shards - 1; placed++) {
      add(Span.ofShard(placed));
    }
  }

  /** The run has just so many. Returns the top, which is the lowest node over all of them. */
  public Parent finish(int shards) {
    grow(shards);
    // The last shard's leaf is quicker without company, and its parent has the room for one more.
    if (openIn(0).size() > 1 && openIn(1).size() + 2 <= arity.applyAsInt(1)) {
      plan(close(0));
    }
    Span last = Span.ofShard(placed);
    for (int layer = 0; ; layer++) {
      openIn(layer).add(last);
      Parent parent = close(layer);
      if (parent.span().first() == 0) {
        return parent;
      }
      planned.accept(parent);
      last = parent.span();
    }
  }

  private void add(Span child) {
    int layer = child.layer() + 1;
    openIn(layer).add(child);
    if (openIn(layer).size() == arity.applyAsInt(layer)) {
      plan(close(layer));
    }
  }

  private void plan(Parent parent) {
    planned.accept(parent);
    add(parent.span());
  }

  private Parent close(int layer) {
    List<Span> children = List.copyOf(openIn(layer));
    openIn(layer).clear();
    int last = children.get(children.size() - 1).last();
    return new Parent(new Span(layer, children.get(0).first(), last), children);
  }

  private List<Span> openIn(int layer) {
    return open.computeIfAbsent(layer, absent -> new ArrayList<>());
  }
}
