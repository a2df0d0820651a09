package org.shardspark.internal.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One thread of a GPU, for the instructions that {@link ChunkPtx} writes. */
final class PtxMachine {
  private static final long WORD = 0xffffffffL;

  private final Map<String, Long> registers = new HashMap<>();
  private final Map<Long, Integer> memory = new HashMap<>();
  private long free = 1L << 40;
  private long carry;

  void set(String register, long value) {
    registers.put(register, value);
  }

  /** Fails for a register that was never written. */
  long get(String operand) {
    return Character.isLetter(operand.charAt(0))
        ? Objects.requireNonNull(registers.get(operand), operand)
        : Long.parseLong(operand);
  }

  /** Puts words in memory, far from all others, and their address in a register. */
  void store(String register, int[] words) {
    set(register, free);
    for (int i = 0; i < words.length; i++) {
      memory.put(free + (long) Integer.BYTES * i, words[i]);
    }
    free += 1L << 36;
  }

  void run(String ptx) {
    ptx.lines()
        .filter(line -> !line.startsWith(".reg"))
        .map(line -> List.of(line.split("[ ,;]+", -1)))
        .forEach(this::step);
  }

  private void step(List<String> tokens) {
    String operation = tokens.get(0);
    List<String> operands = tokens.subList(1, tokens.size());
    if (operation.startsWith("@")) {
      if (get(operation.substring(1)) != 0) {
        step(operands);
      }
    } else if (operation.startsWith("ld.global")) {
      load(operands.subList(0, operands.size() - 2), operands.get(operands.size() - 2));
    } else {
      long[] sources =
          operands.subList(1, operands.size() - 1).stream()
              .mapToLong(source -> operation.endsWith("64") ? get(source) : get(source) & WORD)
              .toArray();
      set(
          operands.get(0),
          operation.equals("mad.wide.u32")
              ? sources[0] * sources[1] + get(operands.get(3))
              : compute(operation, sources));
    }
  }

  private long compute(String operation, long[] x) {
    return switch (operation) {
      case "mov.b32" -> x[0];
      case "add.u32" -> (x[0] + x[1]) & WORD;
      case "sub.u32" -> (x[0] - x[1]) & WORD;
      case "sub.u64" -> x[0] - x[1];
      case "min.u32" -> Math.min(x[0], x[1]);
      case "mul.lo.u32" -> (x[0] * x[1]) & WORD;
      case "setp.lt.u32" -> x[0] < x[1] ? 1 : 0;
      case "mad.lo.cc.u32" -> {
        long sum = ((x[0] * x[1]) & WORD) + x[2];
        carry = sum >>> Integer.SIZE;
        yield sum & WORD;
      }
      case "madc.hi.u32" -> (((x[0] * x[1]) >>> Integer.SIZE) + x[2] + carry) & WORD;
      default -> throw new IllegalArgumentException(operation);
    };
  }

  private void load(List<String> targets, String source) {
    long address =
        Arrays.stream(source.replaceAll("[\\[\\]]", "").split("\\+", -1))
            .mapToLong(this::get)
            .sum();
    assertThat(address % ((long) Integer.BYTES * targets.size())).as("alignment").isZero();
    for (String target : targets) {
      set(
          target.replaceAll("[{}]", ""),
          Objects.requireNonNull(memory.get(address), "a load out of bounds") & WORD);
      address += Integer.BYTES;
    }
  }
}
