package org.shardspark.internal.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Operation;

/** One thread of a GPU, for the instructions that {@link ChunkPtx} and {@link RowPtx} write. */
final class PtxMachine {
  private static final long WORD = 0xffffffffL;
  private static final long UNSPECIFIED = 0xbad;
  private static final Pattern SEPARATORS = Pattern.compile("[ ,;]+");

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
        : operand.startsWith("0x")
            ? Long.parseUnsignedLong(operand.substring(2), 16)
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
    List<String> lines = ptx.lines().filter(line -> !line.startsWith(".")).toList();
    for (int at = 0; at < lines.size(); at++) {
      List<String> tokens = List.of(SEPARATORS.split(lines.get(at), -1));
      if (tokens.contains("bra.uni")) {
        at = get(tokens.get(0).substring(1)) != 0 ? lines.indexOf(tokens.get(2) + ":") : at;
      } else if (tokens.size() > 1) {
        step(tokens);
      }
    }
  }

  int read(long address) {
    return Objects.requireNonNull(memory.get(address), "a load out of bounds");
  }

  private void step(List<String> tokens) {
    String operation = tokens.get(0);
    List<String> operands = tokens.subList(1, tokens.size());
    if (operation.startsWith("@")) {
      if (get(operation.substring(1)) != 0) {
        step(operands);
      }
    } else if (operation.equals("ld.global.nc.u64")) {
      load(List.of("low", "high"), operands.get(1));
      set(operands.get(0), get("low") | (get("high") << Integer.SIZE));
    } else if (operation.equals("st.global.u32")) {
      memory.put(address(operands.get(0)), (int) get(operands.get(1)));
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
      case "mov.b32", "mov.b64", "cvt.u64.u32" -> x[0];
      case "cvt.u32.u64" -> x[0] & WORD;
      case "add.u64" -> x[0] + x[1];
      case "mul.lo.u64" -> x[0] * x[1];
      case "mul.hi.u64" -> Operation.MULTIPLY_HIGH.apply(Field.KOALA_BEAR, x[0], x[1], 0, 0);
      case "mad.lo.u64" -> x[0] * x[1] + x[2];
      case "dp4a.u32.u32" -> Operation.DOT_BYTES.apply(Field.KOALA_BEAR, x[0], x[1], x[2], 0);
      case "div.u64" -> x[1] == 0 ? UNSPECIFIED : Long.divideUnsigned(x[0], x[1]);
      case "and.b32", "and.b64" -> x[0] & x[1];
      case "or.b64" -> x[0] | x[1];
      case "xor.b64" -> x[0] ^ x[1];
      case "shl.b64" -> x[1] < Long.SIZE ? x[0] << x[1] : 0;
      case "shr.u32", "shr.u64" -> x[1] < Long.SIZE ? x[0] >>> x[1] : 0;
      case "shr.s64" -> x[0] >> Math.min(x[1], Long.SIZE - 1);
      case "selp.b32", "selp.b64" -> x[2] != 0 ? x[0] : x[1];
      case "setp.eq.u64" -> x[0] == x[1] ? 1 : 0;
      case "setp.ne.u32", "setp.ne.u64" -> x[0] != x[1] ? 1 : 0;
      case "add.u32" -> (x[0] + x[1]) & WORD;
      case "sub.u32" -> (x[0] - x[1]) & WORD;
      case "sub.u64" -> x[0] - x[1];
      case "min.u32" -> Math.min(x[0], x[1]);
      case "mul.lo.u32" -> (x[0] * x[1]) & WORD;
      case "setp.lt.u32", "setp.lt.u64" -> Long.compareUnsigned(x[0], x[1]) < 0 ? 1 : 0;
      case "mad.lo.cc.u32" -> {
        long sum = ((x[0] * x[1]) & WORD) + x[2];
        carry = sum >>> Integer.SIZE;
        yield sum & WORD;
      }
      case "madc.hi.u32" -> (((x[0] * x[1]) >>> Integer.SIZE) + x[2] + carry) & WORD;
      default -> throw new IllegalArgumentException(operation);
    };
  }

  private long address(String operand) {
    return Arrays.stream(operand.replaceAll("[\\[\\]]", "").split("\\+", -1))
        .mapToLong(this::get)
        .sum();
  }

  private void load(List<String> targets, String source) {
    long address = address(source);
    assertThat(address % ((long) Integer.BYTES * targets.size())).as("alignment").isZero();
    for (String target : targets) {
      set(target.replaceAll("[{}]", ""), read(address) & WORD);
      address += Integer.BYTES;
    }
  }
}
