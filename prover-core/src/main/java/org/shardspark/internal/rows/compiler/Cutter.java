package org.shardspark.internal.rows.compiler;

import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a row's columns into pieces. Short ones compile quickly and run side by side, but each
 * computes again what it shares with the others.
 */
final class Cutter {
  private static final int LEAST_STEPS = 384;

  /** At most one step in this many may be needed again by later pieces. */
  private static final int STEPS_PER_REPEAT = 3;

  private Cutter() {}

  static List<Piece> cut(Graph graph) {
    List<Piece> pieces = new ArrayList<>();
    for (int first = 0; first < graph.width(); ) {
      int end = endOfPiece(graph, first);
      addFitting(graph, first, end, pieces);
      first = end;
    }
    return List.copyOf(pieces);
  }

  private static int endOfPiece(Graph graph, int first) {
    Walk walk = new Walk(graph);
    int[] lastNeededBy = new int[graph.width()];
    List<Integer> terms = new ArrayList<>();
    int retired = 0;
    for (int column = first; column < graph.width(); column++) {
      int steps = terms.size() + column - first;
      boolean cheap = STEPS_PER_REPEAT * (terms.size() - retired) <= steps;
      // While columns still use terms up, a later cut repeats less.
      if (steps >= LEAST_STEPS && cheap && lastNeededBy[column] == 0) {
        return column;
      }
      walk.visit(
          column,
          term -> {
            terms.add(term);
            lastNeededBy[graph.lastColumn(term)]++;
          });
      retired += lastNeededBy[column];
    }
    return graph.width();
  }

  private static void addFitting(Graph graph, int first, int end, List<Piece> pieces) {
    Piece piece = Scheduler.schedule(graph, first, end);
    if (piece.registers() <= Step.MAX_REGISTERS) {
      pieces.add(piece);
    } else if (end - first > 1) {
      addFitting(graph, first, (first + end) / 2, pieces);
      addFitting(graph, (first + end) / 2, end, pieces);
    } else {
      throw new IllegalArgumentException(
          "Column %d needs %d values at once, and a row program may keep %d."
              .formatted(first, piece.registers(), Step.MAX_REGISTERS));
    }
  }
}
