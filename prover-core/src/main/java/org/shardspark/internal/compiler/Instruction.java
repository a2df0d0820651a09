package org.shardspark.internal.compiler;

/**
 * An instruction is 8 bytes: from the lowest, 16 bits each of opcode, target register and two
 * source registers. A load has a 32-bit immediate in place of its sources: a column numbered as in
 * {@link Chip}, a canonical constant or the index of a public value.
 */
@SuppressWarnings("EnumOrdinal")
public final class Instruction {
  private static final Opcode[] OPCODES = Opcode.values();

  private Instruction() {}

  static long load(Opcode opcode, int target, int immediate) {
    return opcode.ordinal() | (long) target << 16 | (long) immediate << 32;
  }

  static long operation(Opcode opcode, int target, int left, int right) {
    return opcode.ordinal() | (long) target << 16 | (long) left << 32 | (long) right << 48;
  }

  public static Opcode opcode(long instruction) {
    return OPCODES[(char) instruction];
  }

  public static int target(long instruction) {
    return (char) (instruction >>> 16);
  }

  public static int left(long instruction) {
    return (char) (instruction >>> 32);
  }

  public static int right(long instruction) {
    return (char) (instruction >>> 48);
  }

  public static int immediate(long instruction) {
    return (int) (instruction >>> 32);
  }
}
