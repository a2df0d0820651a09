package org.shardspark.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.node.LayerPlan.Parent;
import org.shardspark.internal.node.LayerPlan.Span;

class LayerPlanTest {
  @Test
  void everyTreeMeetsTheCircuitsRulesInTheFewestLayers() {
    for (int shards = 1; shards <= 400; shards++) {
      List<Parent> nodes = plan(shards, 0);
      Span root = nodes.get(nodes.size() - 1).span();
      Set<Span> orphans = new HashSet<>();
      IntStream.range(0, shards).mapToObj(Span::ofShard).forEach(orphans::add);

      for (Parent node : nodes) {
        int next = node.span().first();
        assertThat(node.children()).hasSizeBetween(1, arity(node.span().layer()));
        for (Span child : node.children()) {
          assertThat(child).isEqualTo(new Span(node.span().layer() - 1, next, child.last()));
          assertThat(orphans.remove(child)).isTrue();
          next = child.last() + 1;
        }
        assertThat(next).isEqualTo(node.span().last() + 1);
        orphans.add(node.span());
      }
      assertThat(orphans).containsExactly(new Span(root.layer(), 0, shards - 1));
      assertThat(Math.max(2, root.layer()))
          .isEqualTo(shards <= 36 ? 2 : shards <= 108 ? 3 : shards <= 324 ? 4 : 5);
    }
  }

  @Test
  void thePlanDoesNotDependOnWhenTheNumberIsKnown() {
    for (int shards = 1; shards <= 120; shards++) {
      assertThat(plan(shards, shards)).isEqualTo(plan(shards, 0));
    }
  }

  @Test
  void aNodeIsPlannedOnceAShardFollowsIt() {
    List<Span> planned = new ArrayList<>();
    LayerPlan plan = new LayerPlan(LayerPlanTest::arity, node -> planned.add(node.span()));

    plan.grow(12);
    assertThat(planned).containsExactly(new Span(0, 0, 3), new Span(0, 4, 7));
    plan.grow(13);
    assertThat(planned).endsWith(new Span(0, 8, 11), new Span(1, 0, 11));
  }

  @Test
  void theLastShardHasALeafOfItsOwnIfThatAddsNoOtherNode() {
    assertThat(plan(20, 0)).map(Parent::span).contains(new Span(0, 16, 18), new Span(0, 19, 19));
    assertThat(plan(24, 0)).map(Parent::span).contains(new Span(0, 20, 23));
  }

  private static int arity(int layer) {
    return layer == 0 ? 4 : 3;
  }

  /** It hears of the first {@code early} shards one by one. */
  private static List<Parent> plan(int shards, int early) {
    List<Parent> nodes = new ArrayList<>();
    LayerPlan plan = new LayerPlan(LayerPlanTest::arity, nodes::add);
    IntStream.rangeClosed(1, early).forEach(plan::grow);
    Parent root = plan.finish(shards);
    nodes.add(root);
    return nodes;
  }
}
