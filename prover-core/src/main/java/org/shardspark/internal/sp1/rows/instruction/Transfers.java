package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.record.Opcode.LB;
import static org.shardspark.internal.sp1.rows.record.Opcode.LBU;
import static org.shardspark.internal.sp1.rows.record.Opcode.LD;
import static org.shardspark.internal.sp1.rows.record.Opcode.LH;
import static org.shardspark.internal.sp1.rows.record.Opcode.LHU;
import static org.shardspark.internal.sp1.rows.record.Opcode.LW;
import static org.shardspark.internal.sp1.rows.record.Opcode.LWU;

import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Accesses;
import org.shardspark.internal.sp1.rows.gadget.Addresses;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/**
 * Loads and stores. Each accesses the aligned 8 bytes around its address. {@code offset_bit} has
 * those of the address's low three bits that its alignment leaves free.
 */
final class Transfers {
  private static final int TICK_OF_MEMORY = 1;

  private Transfers() {}

  static void loadByte(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    Int limb = part(instruction.memoryWord(), address, Short.BYTES);
    Int loaded = part(instruction.memoryWord(), address, Byte.BYTES);
    instruction.setFlags(columns, LB, LBU);
    columns
        .set("offset_bit", address.split(1, 3))
        .set("selected_limb", limb)
        .set("selected_limb_low_byte", limb.bits(0, Byte.SIZE))
        .set("selected_byte", loaded)
        .set("msb", instruction.is(LB).and(loaded.bit(7)));
  }

  static void loadHalf(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    Int loaded = part(instruction.memoryWord(), address, Short.BYTES);
    instruction.setFlags(columns, LH, LHU);
    columns
        .set("offset_bit", List.of(address.bit(1), address.bit(2)))
        .set("selected_half", loaded)
        .set("msb.msb", instruction.is(LH).and(loaded.bit(15)));
  }

  static void loadWord(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    Int loaded = part(instruction.memoryWord(), address, Integer.BYTES);
    instruction.setFlags(columns, LW, LWU);
    columns
        .set("offset_bit", address.bit(2))
        .set("selected_word", loaded.split(LIMB_BITS, 2))
        .set("msb.msb", instruction.is(LW).and(loaded.bit(31)));
  }

  /** It selects nothing, but its address must still be aligned for its opcode. */
  static void loadIntoX0(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    instruction.setFlags(columns, LB, LBU, LH, LHU, LW, LWU, LD);
    columns.set("offset_bit", address.split(1, 3));
  }

  /** LD and SD, whose value is in the row already, as that of the memory or of the register. */
  static void moveDouble(Columns columns, Instruction instruction) {
    access(columns, instruction);
    columns.set("is_real", 1);
  }

  /** The increment is what the byte's limb gains, and may be negative. */
  static void storeByte(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    Int stored = store(columns, instruction, address, Byte.BYTES);
    Int limb = part(instruction.memoryWord(), address, Short.BYTES);
    columns
        .set("offset_bit", address.split(1, 3))
        .set("mem_limb", limb)
        .set("mem_limb_low_byte", limb.bits(0, Byte.SIZE))
        .set("register_low_byte", instruction.a().bits(0, Byte.SIZE))
        .set("increment", part(stored, address, Short.BYTES).element().minus(limb));
  }

  static void storeHalf(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    store(columns, instruction, address, Short.BYTES);
    columns.set("offset_bit", List.of(address.bit(1), address.bit(2)));
  }

  static void storeWord(Columns columns, Instruction instruction) {
    Int address = access(columns, instruction);
    store(columns, instruction, address, Integer.BYTES);
    columns.set("offset_bit", address.bit(2));
  }

  /** Sets the columns that all these chips have, and returns the address. */
  private static Int access(Columns columns, Instruction instruction) {
    Int address = instruction.b().plus(instruction.immediate());
    Addresses.ofAccess(columns.in("address_operation"), address);
    Accesses.memory(
        columns.in("memory_access"),
        instruction.memoryWord(),
        instruction.memoryClock(),
        instruction.clock().plus(TICK_OF_MEMORY));
    return address;
  }

  /** Puts the low bytes of a into the word, and returns that. */
  private static Int store(Columns columns, Instruction instruction, Int address, int size) {
    Int before = instruction.memoryWord();
    Int change = part(before, address, size).xor(instruction.a().bits(0, size * Byte.SIZE));
    Int after = before.xor(change.shiftLeft(firstBit(address, size)));
    columns.set("store_value", limbs(after)).set("is_real", 1);
    return after;
  }

  /** The aligned {@code size} bytes of the word among which the address lies. */
  private static Int part(Int word, Int address, int size) {
    return word.shiftRight(firstBit(address, size)).bits(0, size * Byte.SIZE);
  }

  private static Int firstBit(Int address, int size) {
    return address.and(Long.BYTES - size).times(Byte.SIZE);
  }
}
