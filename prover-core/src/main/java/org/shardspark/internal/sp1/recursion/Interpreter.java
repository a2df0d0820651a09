package org.shardspark.internal.sp1.recursion;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.KoalaBearLayers;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.sp1.chain.GlobalSum;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.format.KeyCodec;

/**
 * One run of a recursion program. Each slot is written once, and each instruction knows its row, so
 * branches need no locks. A step returns where the next instruction begins.
 */
@SuppressWarnings("EnumOrdinal")
final class Interpreter {
  private static final Op[] OPS = Op.values();
  private static final Poseidon2 POSEIDON = Poseidon2.of(KOALA_BEAR);
  private static final int WIDTH = Poseidon2.WIDTH;
  private static final int EXT = Ext.DEGREE;

  private final IntBuffer code;
  private final int[] input;
  private final int[] memory;
  private final IntBuffer records;
  private final int[] logStarts;
  private final int[] publicValues = new int[NodeValues.COUNT];

  /** {@code logStarts} has, by ordinal, where each {@link Log} begins in {@code records}. */
  Interpreter(IntBuffer code, int[] input, int memoryWords, IntBuffer records, int[] logStarts) {
    this.code = code;
    this.input = input;
    this.memory = new int[memoryWords];
    this.records = records;
    this.logStarts = logStarts;
  }

  /** Runs the code from {@code first} to its end, and returns the public values. */
  List<Integer> run(int first) {
    run(first, code.limit());
    return IntStream.of(publicValues).boxed().toList();
  }

  private void run(int first, int end) {
    int next = first;
    while (next < end) {
      next = step(OPS[code.get(next)], next + 1);
    }
  }

  private int step(Op op, int at) {
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE -> base(op, at);
      case ADD_EXT, SUBTRACT_EXT, MULTIPLY_EXT, DIVIDE_EXT -> extension(op, at);
      case CONSTANT -> constant(at, 1);
      case CONSTANT_EXT -> constant(at, EXT);
      case SELECT -> select(at);
      case PERMUTE -> permute(at);
      case INPUT -> input(at);
      case COPY -> part(at, memory[code.get(at + 1) + code.get(at + 3)]);
      case BIT -> part(at, load(at + 1) >> code.get(at + 3) & 1);
      case ADD_POINTS -> addPoints(at);
      case PREFIX_SUM -> prefixSum(at);
      case MIX_FULL, MIX_PARTIAL -> mix(op, at);
      case CUBE_ALL -> cube(at, EXT);
      case CUBE_FIRST -> cube(at, 1);
      case SPLIT -> split(at);
      case JOIN -> join(at);
      case COMMIT -> commit(at);
      case FORK -> fork(at);
    };
  }

  private int base(Op op, int at) {
    int a = load(at + 1);
    int b = load(at + 2);
    int result =
        switch (op) {
          case ADD -> KOALA_BEAR.add(a, b);
          case SUBTRACT -> KOALA_BEAR.subtract(a, b);
          case MULTIPLY -> KOALA_BEAR.multiply(a, b);
          default -> b == 0 ? overZero(a == 0) : KOALA_BEAR.divide(a, b);
        };
    store(at + 3, result);
    int row = row(Log.BASE, at);
    records.put(row, result).put(row + 1, a).put(row + 2, b);
    return at + 4;
  }

  private int extension(Op op, int at) {
    Ext a = loadExt(at + 1);
    Ext b = loadExt(at + 2);
    switch (op) {
      case ADD_EXT -> store(at + 3, a.plus(b));
      case SUBTRACT_EXT -> store(at + 3, a.minus(b));
      case MULTIPLY_EXT -> store(at + 3, a.times(b));
      default -> divide(at);
    }
    int row = row(Log.EXT, at);
    recordWide(row, at + 3);
    recordWide(row + EXT, at + 1);
    recordWide(row + 2 * EXT, at + 2);
    return at + 4;
  }

  private void divide(int at) {
    Ext a = loadExt(at + 1);
    Ext b = loadExt(at + 2);
    store(at + 3, b.isZero() ? KOALA_BEAR.ext(overZero(a.isZero())) : a.times(b.inverse()));
  }

  private static int overZero(boolean ofZero) {
    if (!ofZero) {
      throw rejection();
    }
    return 1;
  }

  private int constant(int at, int words) {
    int slot = code.get(at);
    for (int i = 0; i < words; i++) {
      memory[slot + i] = code.get(at + 1 + i);
    }
    return at + 1 + words;
  }

  private int select(int at) {
    int bit = load(at + 1);
    int a = load(at + 2);
    int b = load(at + 3);
    if (bit > 1) {
      throw rejection();
    }
    int first = bit == 0 ? a : b;
    int second = a ^ b ^ first;
    store(at + 4, first);
    store(at + 5, second);
    int row = row(Log.SELECT, at);
    records.put(row, bit).put(row + 1, first).put(row + 2, second).put(row + 3, a).put(row + 4, b);
    return at + 6;
  }

  private int permute(int at) {
    int[] state = new int[WIDTH];
    Arrays.setAll(state, lane -> load(at + 1 + lane));
    records.put(row(Log.PERMUTE, at), state);
    POSEIDON.permute(state);
    for (int lane = 0; lane < WIDTH; lane++) {
      store(at + 1 + WIDTH + lane, state[lane]);
    }
    return at + 1 + 2 * WIDTH;
  }

  private int input(int at) {
    int first = EXT * code.get(at + 1);
    int count = code.get(at + 2);
    records.put(row(Log.HINT, at), input, first, EXT * count);
    for (int i = 0; i < count; i++) {
      int slot = code.get(at + 3 + i);
      if (slot % 2 == 0) {
        memory[slot / 2] = input[first + EXT * i];
      } else {
        System.arraycopy(input, first + EXT * i, memory, slot / 2, EXT);
      }
    }
    return at + 3 + count;
  }

  private int part(int at, int value) {
    hint(row(Log.HINT, at), at + 2, value);
    return at + 4;
  }

  private int addPoints(int at) {
    int size = KeyCodec.POINT_ELEMENTS;
    List<Integer> both = IntStream.range(0, 2 * size).mapToObj(i -> load(at + 1 + i)).toList();
    List<Integer> sum =
        GlobalSum.addPoints(both.subList(0, size), both.subList(size, 2 * size))
            .orElseThrow(Interpreter::rejection);
    for (int i = 0; i < size; i++) {
      hint(row(Log.HINT, at) + i * Log.HINT.stride, at + 1 + 2 * size + i, sum.get(i));
    }
    return at + 1 + 3 * size;
  }

  private void hint(int row, int output, int value) {
    store(output, value);
    records.put(row, value).put(row + 1, 0).put(row + 2, 0).put(row + 3, 0);
  }

  private int prefixSum(int at) {
    int bit = load(at + 1);
    int number = load(at + 4);
    if (bit > 1) {
      throw rejection();
    }
    Ext x = loadExt(at + 2);
    store(at + 5, loadExt(at + 3).times(bit == 0 ? x.complement() : x));
    store(at + 6, KOALA_BEAR.add(KOALA_BEAR.add(number, number), bit));
    int row = row(Log.PREFIX_SUM, at);
    recordWide(row + 1, at + 2);
    recordWide(row + 1 + EXT, at + 3);
    recordWide(row + 1 + 2 * EXT, at + 5);
    records.put(row, bit).put(row + 1 + 3 * EXT, number).put(row + 2 + 3 * EXT, load(at + 6));
    return at + 7;
  }

  private int mix(Op op, int at) {
    int slots = WIDTH / EXT;
    int[] state = new int[WIDTH];
    for (int i = 0; i < slots; i++) {
      System.arraycopy(memory, code.get(at + 1 + i), state, EXT * i, EXT);
    }
    records.put(row(Log.MIX, at), state);
    if (op == Op.MIX_FULL) {
      KoalaBearLayers.full(state);
    } else {
      KoalaBearLayers.partial(state);
    }
    for (int i = 0; i < slots; i++) {
      System.arraycopy(state, EXT * i, memory, code.get(at + 1 + slots + i), EXT);
    }
    return at + 1 + 2 * slots;
  }

  /** The record has the cube of every lane, whether or not it is kept. */
  private int cube(int at, int lanes) {
    int row = row(Log.CUBE, at);
    for (int i = 0; i < EXT; i++) {
      int x = memory[code.get(at + 1) + i];
      int cubed = KOALA_BEAR.multiply(x, KOALA_BEAR.multiply(x, x));
      memory[code.get(at + 2) + i] = i < lanes ? cubed : x;
      records.put(row + i, x).put(row + EXT + i, cubed);
    }
    return at + 3;
  }

  private int split(int at) {
    for (int i = 0; i < EXT; i++) {
      store(at + 2 + i, memory[code.get(at + 1) + i]);
    }
    recordWide(row(Log.CONVERT, at), at + 1);
    return at + 2 + EXT;
  }

  private int join(int at) {
    int output = at + 1 + EXT;
    for (int i = 0; i < EXT; i++) {
      memory[code.get(output) + i] = load(at + 1 + i);
    }
    recordWide(row(Log.CONVERT, at), output);
    return output + 1;
  }

  private int commit(int at) {
    Arrays.setAll(publicValues, i -> load(at + 1 + i));
    List<Integer> digest = NodeValues.DIGEST.of(IntStream.of(publicValues).boxed().toList());
    for (int i = 0; i < digest.size(); i++) {
      records.put(row(Log.PUBLIC, at) + i * Log.PUBLIC.stride, digest.get(i));
    }
    return at + 1 + publicValues.length;
  }

  /** Every branch has ended before a failure is thrown, since the caller then frees the records. */
  private int fork(int at) {
    int branches = code.get(at);
    IntUnaryOperator start = branch -> branch == 0 ? at + 1 + branches : code.get(at + branch);
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    IntStream.range(0, branches)
        .parallel()
        .forEach(
            branch -> {
              try {
                run(start.applyAsInt(branch), start.applyAsInt(branch + 1));
              } catch (RuntimeException e) {
                failure.set(e);
              }
            });
    RuntimeException thrown = failure.get();
    if (thrown != null) {
      throw thrown;
    }
    return start.applyAsInt(branches);
  }

  private int row(Log log, int at) {
    return logStarts[log.ordinal()] + log.stride * code.get(at);
  }

  private int load(int operand) {
    return memory[code.get(operand)];
  }

  private Ext loadExt(int operand) {
    return KOALA_BEAR.ext(memory, code.get(operand));
  }

  private void store(int operand, int value) {
    memory[code.get(operand)] = value;
  }

  private void store(int operand, Ext value) {
    int slot = code.get(operand);
    memory[slot] = value.c0();
    memory[slot + 1] = value.c1();
    memory[slot + 2] = value.c2();
    memory[slot + 3] = value.c3();
  }

  private void recordWide(int cell, int operand) {
    int slot = code.get(operand);
    for (int i = 0; i < EXT; i++) {
      records.put(cell + i, memory[slot + i]);
    }
  }

  static InvalidException rejection() {
    return new InvalidException(
        "SP1's recursion rejects it: a proof is false, or the shards are not those of one run. Verify their folder to see which.");
  }
}
