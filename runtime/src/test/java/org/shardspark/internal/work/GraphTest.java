package org.shardspark.internal.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;

class GraphTest {
  private record Text(String name) implements Work<String> {
    @Override
    public Class<String> resultType() {
      return String.class;
    }

    @Override
    public String run(Worker worker) {
      if (name.isEmpty()) {
        throw new BadInputException("It has no text.");
      }
      return name;
    }
  }

  private final List<String> submitted = new ArrayList<>();
  private final Graph graph =
      new Graph(
          new Scheduler.Session() {
            @Override
            @SuppressWarnings("NullAway")
            public <R> void submit(
                Wave<R> wave, Consumer<Supplier<Scheduler.Arrival<R>>> arrivals) {
              Work<R> item = wave.items().get(0);
              submitted.add(item.name());
              arrivals.accept(() -> new Scheduler.Arrival<>(0, item.run(null)));
            }

            @Override
            public void close() {}
          },
          "a test");

  @Test
  void aJoinIsSubmittedOnceBothItsInputsExist() {
    Node<Text> late = new Node<>();
    Node<String> left = join(graph.add(new Text("a")), graph.add(new Text("b")));
    Node<String> root = join(left, graph.add(late));

    assertThat(graph.await(left)).isEqualTo("(ab)");
    assertThat(submitted).containsExactly("a", "b", "(ab)");

    late.complete(new Text("c"));
    assertThat(graph.await(root)).isEqualTo("((ab)c)");
  }

  @Test
  void aFailureEndsTheRequestEvenIfTheGoalDoesNotDependOnIt() {
    Node<String> unused = graph.add(new Text(""));

    assertThatThrownBy(() -> graph.await(new Node<>())).hasMessage("It has no text.");
  }

  private Node<String> join(Node<String> left, Node<String> right) {
    return graph.add(left.and(right, (first, second) -> new Text("(" + first + second + ")")));
  }
}
