package org.shardspark.internal.rows.compiler;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.shardspark.internal.rows.Operation;
import org.shardspark.internal.rows.Term;

/** Orders the steps of some columns, and gives their values registers. */
final class Scheduler {
  /** What a step computes: the term of that index, or the column of that index if it is a store. */
  private record Task(Term term, int index) {}

  private final Graph graph;
  private final int firstColumn;
  private final int firstWord;
  private final int[] usesLeft;
  private final int[] registerOf;
  private final BitSet taken = new BitSet();
  private final List<Step> steps = new ArrayList<>();
  private int registers;

  private Scheduler(Graph graph, int firstColumn, List<Task> tasks) {
    this.graph = graph;
    this.firstColumn = firstColumn;
    this.firstWord =
        tasks.stream()
            .filter(task -> task.term().operation() == Operation.WORD)
            .mapToInt(task -> (int) task.term().n())
            .min()
            .orElse(0);
    this.usesLeft = new int[graph.size()];
    this.registerOf = new int[graph.size()];
    for (Task task : tasks) {
      for (int operand : graph.operands(task.term())) {
        usesLeft[operand]++;
      }
    }
  }

  static Piece schedule(Graph graph, int firstColumn, int endColumn) {
    List<Task> tasks = order(graph, firstColumn, endColumn);
    Scheduler scheduler = new Scheduler(graph, firstColumn, tasks);
    tasks.forEach(scheduler::emit);
    return new Piece(
        firstColumn, scheduler.firstWord, scheduler.registers, List.copyOf(scheduler.steps));
  }

  /**
   * A value is stored as soon as it is there, so that no register keeps it for its column's turn.
   */
  private static List<Task> order(Graph graph, int firstColumn, int endColumn) {
    List<Task> tasks = new ArrayList<>();
    Map<Integer, List<Task>> storesOf = new HashMap<>();
    for (int column = firstColumn; column < endColumn; column++) {
      Term store = graph.store(column);
      List<Task> list =
          graph.isConstant(store.a())
              ? tasks
              : storesOf.computeIfAbsent(store.a(), term -> new ArrayList<>());
      list.add(new Task(store, column));
    }
    Walk walk = new Walk(graph);
    for (int column = firstColumn; column < endColumn; column++) {
      walk.visit(
          column,
          term -> {
            tasks.add(new Task(graph.term(term), term));
            tasks.addAll(storesOf.getOrDefault(term, List.of()));
          });
    }
    return tasks;
  }

  /** A step has room for one constant. Each other gets a register for just this step. */
  private void emit(Task task) {
    Term term = task.term();
    int[] operands = {Step.IMMEDIATE, Step.IMMEDIATE, Step.IMMEDIATE};
    OptionalLong immediate = OptionalLong.empty();
    BitSet freed = new BitSet();
    for (int i = 0; i < term.operation().arity(); i++) {
      int operand = term.operand(i);
      if (!graph.isConstant(operand)) {
        operands[i] = registerOf[operand];
        freed.set(operands[i], --usesLeft[operand] == 0);
      } else if (immediate.isEmpty()) {
        immediate = OptionalLong.of(graph.term(operand).n());
      } else {
        operands[i] = loadConstant(graph.term(operand).n());
        freed.set(operands[i]);
      }
    }
    taken.andNot(freed);
    boolean isWord = term.operation() == Operation.WORD;
    steps.add(
        new Step(
            term.operation(),
            targetOf(task),
            operands[0],
            operands[1],
            operands[2],
            isWord ? 0 : (int) term.n(),
            isWord ? term.n() - firstWord : immediate.orElse(0)));
  }

  private int targetOf(Task task) {
    if (task.term().operation() == Operation.STORE) {
      return task.index() - firstColumn;
    }
    registerOf[task.index()] = take();
    return registerOf[task.index()];
  }

  private int loadConstant(long value) {
    int register = take();
    int none = Step.IMMEDIATE;
    steps.add(new Step(Operation.CONSTANT, register, none, none, none, 0, value));
    return register;
  }

  private int take() {
    int register = taken.nextClearBit(0);
    taken.set(register);
    registers = Math.max(registers, register + 1);
    return register;
  }
}
