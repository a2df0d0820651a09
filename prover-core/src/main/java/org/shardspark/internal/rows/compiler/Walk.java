package org.shardspark.internal.rows.compiler;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.IntConsumer;
import org.shardspark.internal.rows.Term;

/**
 * Visits the terms that columns need, each once and after its operands. The deeper operand goes
 * first, so that a long chain does not keep all its side values waiting.
 */
final class Walk {
  private final Graph graph;
  private final BitSet visited = new BitSet();

  Walk(Graph graph) {
    this.graph = graph;
  }

  void visit(int column, IntConsumer visitor) {
    Deque<Integer> path = new ArrayDeque<>();
    while (true) {
      int next = deepestMissing(path.isEmpty() ? graph.store(column) : graph.term(path.element()));
      if (next != Term.NONE) {
        path.push(next);
      } else if (path.isEmpty()) {
        return;
      } else {
        visited.set(path.element());
        visitor.accept(path.pop());
      }
    }
  }

  private int deepestMissing(Term term) {
    int deepest = Term.NONE;
    for (int operand : graph.operands(term)) {
      if (!visited.get(operand)
          && (deepest == Term.NONE || graph.depth(operand) > graph.depth(deepest))) {
        deepest = operand;
      }
    }
    return deepest;
  }
}
