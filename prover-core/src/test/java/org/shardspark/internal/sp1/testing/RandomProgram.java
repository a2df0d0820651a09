package org.shardspark.internal.sp1.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.shardspark.internal.sp1.testing.Mnemonic.ADD;
import static org.shardspark.internal.sp1.testing.Mnemonic.ADDI;
import static org.shardspark.internal.sp1.testing.Mnemonic.AUIPC;
import static org.shardspark.internal.sp1.testing.Mnemonic.JAL;
import static org.shardspark.internal.sp1.testing.Mnemonic.JALR;
import static org.shardspark.internal.sp1.testing.Mnemonic.LD;
import static org.shardspark.internal.sp1.testing.Mnemonic.SD;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.shardspark.internal.sp1.testing.Mnemonic.Form;

/** Seeded guests for SP1, put together from parts. They take no input and have no output. */
public final class RandomProgram {
  /** They cut {@link #everything} into a few core shards, and leave memory to others. */
  public static final Map<String, String> SMALL_SHARDS = Bridge.shardsOf(7_000_000);

  /** The extremes of each width, and values that differ from them in one limb. */
  private static final long[] EDGES = {
    0,
    1,
    2,
    -1,
    -2,
    0xffff,
    0x1_0000,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    0x8000_0000L,
    0xffff_ffffL,
    1L << 32,
    1L << 48,
    0x8000_7fff_0080_ff7fL,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };

  private static final int[] IMMEDIATES = {0, 1, -1, 2047, -2048};

  /** Eight words each: the lowest that SP1 allows, two runs with a carry, and the highest. */
  private static final long[] AREAS = {1 << 16, 0x7900_ffe0, 0xfe_ffff_ffe0L, (1L << 40) - 64};

  private static final String EMPTY_DIGEST =
      "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

  /** Nothing but input goes here. */
  private static final long INPUTS = 0x7a00_0000;

  // The registers of the parts that are not random.
  private static final int RESULT = 1;
  private static final int FIRST = 2;
  private static final int SECOND = 3;
  private static final int BASE = 4;
  private static final int TABLE = 6;
  private static final int OUTER = 7;
  private static final int INNER = 8;

  private final Assembler code = new Assembler();
  private final Random random;

  public RandomProgram(long seed) {
    this.random = new Random(seed);
  }

  public static long[] edgeOperands() {
    return EDGES.clone();
  }

  /** Every part below, in about 100,000 cycles. */
  public static RandomProgram everything(long seed) {
    return new RandomProgram(seed).mixAcrossClockCarry(600).hints().pcCarries().edgeCases();
  }

  /** A guest that gives one row to each chip of instructions but Addi, UType and SyscallInstrs. */
  public static byte[] oneRowEach() {
    Assembler code = new Assembler();
    code.set(FIRST, -1234);
    code.set(SECOND, 37);
    code.set(BASE, code.data(0x8192_a3b4_c5d6_e7f8L));
    Stream.of("ADD ADDW SUB SUBW XOR SLT SLL SRA MULH DIV".split(" ", -1))
        .forEach(name -> code.emit(Mnemonic.valueOf(name), RESULT, FIRST, SECOND));
    Stream.of("LB LH LW LD SB SH SW SD".split(" ", -1))
        .forEach(name -> code.emit(Mnemonic.valueOf(name), RESULT, BASE, 0));
    code.emit(ADD, 0, FIRST, SECOND);
    code.emit(LD, 0, BASE, 0);
    code.emit(Mnemonic.BLT, FIRST, SECOND, 4);
    code.emit(JAL, RESULT, 0, 4);
    code.emit(JALR, RESULT, RESULT, 4);
    // A halt leaves no carry, wherever it lies.
    code.carryingPc(() -> code.halt(0));
    return code.elf();
  }

  /** Adds code of the caller's, such as calls of precompiles. It may use any register. */
  public RandomProgram with(BiConsumer<Assembler, Random> part) {
    part.accept(code, random);
    return this;
  }

  /** Random instructions on random registers, and now and then a system call. */
  public RandomProgram mix(int instructions) {
    for (int i = 0; i < instructions; i++) {
      instruction(anyMnemonic());
      if (random.nextInt(64) == 0) {
        code.call(Assembler.HINT_LEN);
      }
    }
    return this;
  }

  /**
   * Idles in system calls, so that the clock passes 2^24 amid a {@link #mix}. It must be the first
   * part, since it takes the clock to be near zero.
   */
  public RandomProgram mixAcrossClockCarry(int instructions) {
    // Words last used this long ago make the high limb of a difference of clocks large.
    for (long area : AREAS) {
      code.set(BASE, area);
      IntStream.range(0, 8).forEach(word -> code.emit(SD, BASE, BASE, Long.BYTES * word));
    }
    code.idleUntil((1 << 24) - 2L * instructions * Assembler.INSTRUCTION_TICKS);
    return mix(instructions);
  }

  /** Unconstrained blocks change registers and memory, and leave hints that the guest reads. */
  public RandomProgram hints() {
    for (int bytes : new int[] {1, 8, 21}) {
      long input = INPUTS + 64L * bytes;
      code.unconstrained(
          () -> {
            IntStream.range(0, 20).forEach(i -> instruction(anyMnemonic()));
            code.set(BASE, AREAS[0]);
            code.set(FIRST, random.nextLong());
            code.emit(SD, FIRST, BASE, 0);
            code.hint(AREAS[0], bytes);
          });
      code.readInput(input);
      code.set(BASE, AREAS[0]);
      code.emit(LD, RESULT, BASE, 0);
      // Of the longest hint, the last word is never accessed.
      code.set(BASE, input);
      code.emit(LD, RESULT, BASE, 0);
      code.emit(Mnemonic.SB, RESULT, BASE, Long.BYTES);
      mix(10);
    }
    return this;
  }

  /**
   * Puts each kind of instruction where pc + 4 carries, and runs them twice. Jumps and branches do
   * the carry themselves, and the other six leave it to StateBump.
   */
  public RandomProgram pcCarries() {
    code.set(BASE, AREAS[1]);
    code.repeat(
        2,
        () -> {
          code.carryingPc(() -> code.emit(JAL, RESULT, 0, 4));
          code.carryingPc(() -> code.emit(ADD, RESULT, RESULT, BASE));
          code.carryingPc(() -> code.emit(ADDI, RESULT, RESULT, -1));
          code.carryingPc(() -> code.emit(SD, RESULT, BASE, 0));
          code.carryingPc(() -> code.emit(LD, FIRST, BASE, 0));
          code.carryingPc(() -> code.emit(AUIPC, RESULT, 0, 1));
          code.carryingPc(() -> code.call(Assembler.HINT_LEN));
          code.carryingPc(
              () -> {
                aimAtNextButOne(FIRST, 0);
                code.emit(JALR, RESULT, FIRST, 0);
              });
          code.emit(ADDI, RESULT, RESULT, 1);
          // It is taken only the second time.
          code.set(SECOND, 1);
          code.carryingPc(() -> code.emit(Mnemonic.BEQ, Assembler.COUNTER, SECOND, 8));
          code.emit(ADDI, RESULT, RESULT, 1);
        });
    return this;
  }

  /** Every instruction, on all pairs of edge operands, all shift amounts and all alignments. */
  public RandomProgram edgeCases() {
    long[] values = LongStream.concat(LongStream.of(EDGES), random.longs(2)).toArray();
    code.set(TABLE, code.data(values));
    code.set(BASE, AREAS[1]);
    forEachValue(
        values.length,
        OUTER,
        FIRST,
        () -> {
          forEachValue(values.length, INNER, SECOND, () -> onRegisters(RESULT, FIRST, SECOND));
          onRegisters(0, FIRST, SECOND);
          onRegisters(RESULT, 0, FIRST);
          onRegisters(RESULT, FIRST, 0);
          onRegisters(SECOND, SECOND, SECOND);
          onImmediates();
          onMemory();
        });
    jumpsAndUpperImmediates(RESULT);
    jumpsAndUpperImmediates(0);
    return this;
  }

  /** Ends the program as SP1's runtime does, with the digest of its empty output. */
  public byte[] elf() {
    int[] digest = new int[8];
    byte[] bytes = HexFormat.of().parseHex(EMPTY_DIGEST);
    ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asIntBuffer().get(digest);
    code.halt(digest);
    return code.elf();
  }

  private void forEachValue(int count, int offset, int value, Runnable body) {
    code.set(offset, (long) Long.BYTES * count);
    code.countDown(
        offset,
        Long.BYTES,
        () -> {
          code.emit(ADD, value, TABLE, offset);
          code.emit(LD, value, value, -Long.BYTES);
          body.run();
        });
  }

  private void onRegisters(int result, int first, int second) {
    for (Mnemonic mnemonic : Form.REGISTERS.mnemonics()) {
      if (result == first) {
        code.emit(ADDI, first, FIRST, 0);
      }
      code.emit(mnemonic, result, first, second);
    }
    for (Mnemonic branch : Form.BRANCH.mnemonics()) {
      code.emit(branch, first, second, 8);
      code.emit(ADDI, RESULT, RESULT, 1);
    }
  }

  private void onImmediates() {
    for (Mnemonic mnemonic : Form.IMMEDIATE.mnemonics()) {
      IntStream.of(IMMEDIATES).forEach(value -> code.emit(mnemonic, RESULT, FIRST, value));
      code.emit(mnemonic, 0, FIRST, -1);
    }
    for (Mnemonic shift : Form.SHIFT.mnemonics()) {
      IntStream.range(0, shift.shiftedBits()).forEach(by -> code.emit(shift, RESULT, FIRST, by));
      code.emit(shift, 0, FIRST, 17);
    }
  }

  private void onMemory() {
    code.emit(SD, FIRST, BASE, 0);
    for (int offset = 0; offset < Long.BYTES; offset++) {
      for (Mnemonic load : aligned(Form.LOAD, offset)) {
        code.emit(load, RESULT, BASE, offset);
        code.emit(load, 0, BASE, offset);
      }
      for (Mnemonic store : aligned(Form.STORE, offset)) {
        code.emit(store, FIRST, BASE, Long.BYTES + offset);
        code.emit(store, 0, BASE, Long.BYTES + offset);
        code.emit(store, OUTER, BASE, Long.BYTES + offset);
      }
    }
  }

  private void jumpsAndUpperImmediates(int result) {
    for (int upper : new int[] {0, 1, 0x7_ffff, 0x8_0000, 0xf_ffff}) {
      Form.UPPER.mnemonics().forEach(mnemonic -> code.emit(mnemonic, result, 0, upper));
    }
    // Forwards, backwards and out.
    IntStream.of(8, 8, -4).forEach(offset -> code.emit(JAL, result, 0, offset));
    for (int offset : new int[] {0, 1, -1, 2047, -2000}) {
      for (int lowestBit = 0; lowestBit < 2; lowestBit++) {
        aimAtNextButOne(FIRST, offset - lowestBit);
        code.emit(JALR, result, FIRST, offset);
        code.emit(ADDI, RESULT, RESULT, 1);
      }
    }
  }

  /** Sets the base of a {@code jalr} with this offset, so that it skips one instruction. */
  private void aimAtNextButOne(int base, int offset) {
    code.emit(AUIPC, base, 0, 0);
    code.emit(ADDI, base, base, 4 * Integer.BYTES - offset);
  }

  private static List<Mnemonic> aligned(Form form, int offset) {
    return form.mnemonics().stream().filter(access -> offset % access.accessBytes() == 0).toList();
  }

  private Mnemonic anyMnemonic() {
    Mnemonic[] mnemonics = Mnemonic.values();
    return mnemonics[random.nextInt(mnemonics.length)];
  }

  /** Prepares random operands, and emits the instruction. */
  private void instruction(Mnemonic mnemonic) {
    int b = register();
    int a = random.nextInt(6) == 0 ? b : register();
    int c =
        switch (mnemonic.form()) {
          case REGISTERS -> random.nextInt(6) == 0 ? b : refreshed(register());
          case IMMEDIATE, LOAD, STORE -> immediate();
          case SHIFT -> random.nextInt(mnemonic.shiftedBits());
          case BRANCH, JUMP -> 8;
          case UPPER -> (int) value();
          case INDIRECT_JUMP -> random.nextInt(4000) - 2000;
        };
    switch (mnemonic.form()) {
      case LOAD, STORE -> {
        b = Math.max(b, 1);
        refreshed(a);
        int offset = random.nextInt(64) & -mnemonic.accessBytes();
        code.set(b, AREAS[random.nextInt(AREAS.length)] + offset - c);
      }
      case INDIRECT_JUMP -> {
        b = Math.max(b, 1);
        aimAtNextButOne(b, c - random.nextInt(2));
      }
      default -> refreshed(b);
    }
    code.emit(mnemonic, a, b, c);
    if (List.of(Form.BRANCH, Form.JUMP, Form.INDIRECT_JUMP).contains(mnemonic.form())) {
      code.emit(ADDI, RESULT, RESULT, 1);
    }
  }

  private int register() {
    return random.nextInt(8) == 0 ? 0 : random.nextInt(Assembler.COUNTER);
  }

  /** Left alone, registers would soon hold little but 0 and −1. */
  private int refreshed(int register) {
    if (register != 0 && random.nextInt(3) == 0) {
      code.set(register, value());
    }
    return register;
  }

  private long value() {
    return random.nextBoolean()
        ? EDGES[random.nextInt(EDGES.length)]
        : random.nextLong() >> (8 * random.nextInt(8));
  }

  private int immediate() {
    return random.nextBoolean()
        ? IMMEDIATES[random.nextInt(IMMEDIATES.length)]
        : random.nextInt(4096) - 2048;
  }
}
