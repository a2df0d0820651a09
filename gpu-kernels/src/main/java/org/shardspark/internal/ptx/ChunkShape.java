package org.shardspark.internal.ptx;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.shardspark.internal.compiler.Chunk;
import org.shardspark.internal.compiler.Instruction;
import org.shardspark.internal.compiler.Opcode;
import org.shardspark.internal.format.Sha256;

/**
 * A chunk without the numbers of its columns and weights. Chips repeat themselves, so their chunks
 * have few shapes, and one kernel serves all the chunks of a shape.
 *
 * @param hash kept, because every round looks up the kernel of every shape
 * @param steps one for each instruction
 * @param asserted for each assertion, the step whose result it weighs
 */
public record ChunkShape(int hash, List<Step> steps, List<Integer> asserted) {
  /**
   * An operation on two earlier steps, or a load of {@code left}: a constant, a public value, or
   * {@link #MAIN} or {@link #PREPROCESSED} for any column of that kind.
   */
  record Step(Opcode opcode, int left, int right) {}

  static final int MAIN = 0;
  static final int PREPROCESSED = 1;

  public static ChunkShape of(Chunk chunk, int mainWidth) {
    List<Step> steps = new ArrayList<>();
    int[] writers = new int[chunk.registers()];
    for (long instruction : chunk.code()) {
      steps.add(step(instruction, writers, mainWidth));
      writers[Instruction.target(instruction)] = steps.size() - 1;
    }
    List<Integer> asserted =
        chunk.assertions().stream().map(assertion -> writers[assertion.register()]).toList();
    return new ChunkShape(Objects.hash(steps, asserted), List.copyOf(steps), asserted);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  public int instructions() {
    return steps.size();
  }

  /** Unlike the hash, it is the same in every process. */
  public String digest() {
    StringBuilder text = new StringBuilder(asserted.toString());
    for (Step step : steps) {
      text.append(step.opcode()).append(step.left()).append(',').append(step.right());
    }
    return Sha256.of(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  private static Step step(long instruction, int[] writers, int mainWidth) {
    Opcode opcode = Instruction.opcode(instruction);
    int immediate = Instruction.immediate(instruction);
    if (opcode == Opcode.LOAD_LEAF) {
      return new Step(opcode, immediate < mainWidth ? MAIN : PREPROCESSED, 0);
    }
    if (opcode.isLoad()) {
      return new Step(opcode, immediate, 0);
    }
    int left = writers[Instruction.left(instruction)];
    int right = writers[Instruction.right(instruction)];
    return opcode == Opcode.SUBTRACT
        ? new Step(opcode, left, right)
        : new Step(opcode, Math.min(left, right), Math.max(left, right));
  }
}
