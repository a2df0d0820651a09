package org.shardspark.internal.compiler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;

/** The growing code of one chunk, in which each step defines a value of its own. */
final class Schedule {
  /** A node's computation. {@code left} and {@code right} are earlier steps, or −1. */
  private record Step(Node node, int left, int right) {}

  private final Dag dag;
  private final int leafReach;
  private final List<Step> steps = new ArrayList<>();
  private final List<Integer> lastUses = new ArrayList<>();
  private final Map<Integer, Integer> stepOfNode = new HashMap<>();

  /** With steps in the place of registers. */
  private final List<Chunk.Assertion> assertions = new ArrayList<>();

  private int operations;

  Schedule(Dag dag, int leafReach) {
    this.dag = dag;
    this.leafReach = leafReach;
  }

  int operations() {
    return operations;
  }

  /**
   * Computes what is missing of {@code root}, the deeper operand first so that fewer values wait.
   */
  void add(int root, int weight) {
    Deque<Integer> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      int index = pending.element();
      Node node = dag.node(index);
      if (!isMissing(index)) {
        pending.pop();
        continue;
      }
      int other = node.op().operands() == 2 ? node.b() : node.a();
      if (isMissing(node.a()) || isMissing(other)) {
        boolean leftFirst = dag.depth(node.a()) >= dag.depth(other);
        pending.push(leftFirst ? other : node.a());
        pending.push(leftFirst ? node.a() : other);
      } else {
        append(index, new Step(node, use(node.a()), use(other)));
        operations++;
      }
    }
    int step = use(root);
    lastUses.set(step, Integer.MAX_VALUE);
    assertions.add(new Chunk.Assertion(step, weight));
  }

  /** Gives each value the lowest register that is free, which keeps the hot ones few. */
  Chunk allocate() {
    BitSet taken = new BitSet();
    int[] registers = new int[steps.size()];
    long[] code = new long[steps.size()];
    int count = 0;
    for (int i = 0; i < code.length; i++) {
      Step step = steps.get(i);
      for (int operand : new int[] {step.left(), step.right()}) {
        if (operand >= 0 && lastUses.get(operand) == i) {
          taken.clear(registers[operand]);
        }
      }
      registers[i] = taken.nextClearBit(0);
      taken.set(registers[i]);
      count = Math.max(count, registers[i] + 1);
      Opcode opcode = opcode(step.node().op());
      code[i] =
          step.left() < 0
              ? Instruction.load(opcode, registers[i], step.node().a())
              : Instruction.operation(
                  opcode, registers[i], registers[step.left()], registers[step.right()]);
    }
    return new Chunk(
        code,
        assertions.stream()
            .map(at -> new Chunk.Assertion(registers[at.register()], at.weight()))
            .toList(),
        count);
  }

  private boolean isMissing(int index) {
    return dag.depth(index) > 0 && !stepOfNode.containsKey(index);
  }

  /** The step that holds a node's value. A leaf that has gone unused for long is loaded again. */
  private int use(int index) {
    Integer step = stepOfNode.get(index);
    if (step == null || (dag.depth(index) == 0 && steps.size() - lastUses.get(step) > leafReach)) {
      return append(index, new Step(dag.node(index), -1, -1));
    }
    lastUses.set(step, Math.max(lastUses.get(step), steps.size()));
    return step;
  }

  private int append(int index, Step step) {
    int position = steps.size();
    for (int operand : new int[] {step.left(), step.right()}) {
      if (operand >= 0) {
        lastUses.set(operand, Math.max(lastUses.get(operand), position));
      }
    }
    steps.add(step);
    lastUses.add(position);
    stepOfNode.put(index, position);
    return position;
  }

  private static Opcode opcode(Op op) {
    return switch (op) {
      case MAIN -> Opcode.LOAD_LEAF;
      case CONST -> Opcode.LOAD_CONSTANT;
      case PUBLIC -> Opcode.LOAD_PUBLIC;
      case ADD -> Opcode.ADD;
      case SUB -> Opcode.SUBTRACT;
      case MUL -> Opcode.MULTIPLY;
      case NEG -> Opcode.NEGATE;
      default -> throw new IllegalArgumentException("No instruction computes " + op);
    };
  }
}
