package org.shardspark.internal.sp1.rows.gadget;

import static org.shardspark.internal.sp1.rows.record.InstructionRecord.INDEX_SHIFT;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.LOW_CLOCK_BITS;

import java.util.Locale;
import java.util.stream.Stream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;
import org.shardspark.internal.sp1.rows.record.InstructionTable;
import org.shardspark.internal.sp1.rows.record.Opcode;

/**
 * The instruction that a row executes, read from its {@link InstructionRecord} and from the {@link
 * InstructionTable}. As in SP1, a is the destination, or the first source of a store or branch.
 */
public final class Instruction {
  private static final int BYTES = 4;

  private final Row row;
  private final Int index;
  private final Int decoded;

  public Instruction(Row row) {
    this.row = row;
    Int low = row.word(InstructionRecord.CLOCK).shiftRight(INDEX_SHIFT);
    Int high = row.word(InstructionRecord.EARLIER_CLOCKS).shiftRight(INDEX_SHIFT);
    this.index = high.shiftLeft(Long.SIZE - INDEX_SHIFT).or(low);
    this.decoded = row.load(InstructionTable.TABLE, index.plus(InstructionTable.FIRST_INSTRUCTION));
  }

  public Int clock() {
    return row.word(InstructionRecord.CLOCK).bits(0, INDEX_SHIFT);
  }

  public Int pc() {
    Int first = row.load(InstructionTable.TABLE, row.constant(InstructionTable.FIRST_PC));
    return index.times(BYTES).plus(first);
  }

  /** The address of the instruction that follows this one in the program. */
  public Int followingPc() {
    return pc().plus(BYTES);
  }

  public Int opcode() {
    return field(InstructionTable.OPCODE_SHIFT);
  }

  /** 1 if the opcode is one of these, and otherwise 0. */
  public Int is(Opcode... opcodes) {
    return Stream.of(opcodes)
        .map(opcode -> opcode().isEqual(opcode.number()))
        .reduce(row.constant(0), Int::or);
  }

  /** Sets a column for each of the opcodes, such as {@code is_xor}. */
  public void setFlags(Columns columns, Opcode... opcodes) {
    for (Opcode opcode : opcodes) {
      columns.set("is_" + opcode.name().toLowerCase(Locale.ROOT), is(opcode));
    }
  }

  /** What the register a held before. */
  public Int a() {
    return row.word(InstructionRecord.A);
  }

  public Int b() {
    return row.word(InstructionRecord.B);
  }

  /** The value of c, in a format where that may be a register. */
  public Int c() {
    return row.word(InstructionRecord.C);
  }

  /** With its sign extended. Where c is a register, this is its number. */
  public Int immediate() {
    return decoded.shiftRightSigned(InstructionTable.OPERAND_SHIFT);
  }

  public Int hasImmediateC() {
    return decoded.bit(InstructionTable.IMMEDIATE_C_SHIFT);
  }

  public Int aIsX0() {
    return registerA().isZero();
  }

  /** The aligned word that a load or store finds. */
  public Int memoryWord() {
    return row.word(InstructionRecord.C);
  }

  /** When that word was last touched. */
  public Int memoryClock() {
    return row.word(InstructionRecord.EARLIER_CLOCK_OF_C);
  }

  Int registerA() {
    return field(InstructionTable.A_SHIFT);
  }

  Int registerB() {
    return field(InstructionTable.B_SHIFT);
  }

  Int registerC() {
    return field(InstructionTable.OPERAND_SHIFT);
  }

  Int earlierClockOfA() {
    return row.word(InstructionRecord.EARLIER_CLOCKS).bits(0, LOW_CLOCK_BITS);
  }

  Int earlierClockOfB() {
    return row.word(InstructionRecord.EARLIER_CLOCKS).bits(LOW_CLOCK_BITS, LOW_CLOCK_BITS);
  }

  Int earlierClockOfC() {
    return row.word(InstructionRecord.EARLIER_CLOCK_OF_C).bits(0, LOW_CLOCK_BITS);
  }

  private Int field(int shift) {
    return decoded.bits(shift, Byte.SIZE);
  }
}
