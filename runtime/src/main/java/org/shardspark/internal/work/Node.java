package org.shardspark.internal.work;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value of a {@link Graph} that may not exist yet. It is used on the graph's thread alone. */
public final class Node<T> {
  private final List<Consumer<T>> waiting = new ArrayList<>();
  private @Nullable T value;

  public static <T> Node<T> of(T value) {
    Node<T> node = new Node<>();
    node.complete(value);
    return node;
  }

  /** Their values, in their order. */
  public static <T> Node<List<T>> all(List<Node<T>> nodes) {
    Node<List<T>> values = of(List.of());
    for (Node<T> node : nodes) {
      values =
          values.and(node, (some, next) -> Stream.concat(some.stream(), Stream.of(next)).toList());
    }
    return values;
  }

  /** The first value stays. */
  public void complete(T result) {
    if (value == null) {
      value = result;
      waiting.forEach(action -> action.accept(result));
      waiting.clear();
    }
  }

  public Optional<T> now() {
    return Optional.ofNullable(value);
  }

  /** Runs the action once the value exists, which may be at once. */
  public void then(Consumer<T> action) {
    if (value == null) {
      waiting.add(action);
    } else {
      action.accept(value);
    }
  }

  public <U> Node<U> map(Function<T, U> function) {
    Node<U> mapped = new Node<>();
    then(result -> mapped.complete(function.apply(result)));
    return mapped;
  }

  public <U, V> Node<V> and(Node<U> other, BiFunction<T, U, V> function) {
    Node<V> both = new Node<>();
    then(first -> other.then(second -> both.complete(function.apply(first, second))));
    return both;
  }
}
