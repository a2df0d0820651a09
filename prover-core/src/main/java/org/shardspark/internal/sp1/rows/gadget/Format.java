package org.shardspark.internal.sp1.rows.gadget;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.record.Opcode.JAL;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;

/**
 * The kinds of operands that an instruction's chip has. They decide the length of its record, and
 * its first columns: the processor's {@code state}, and the {@code adapter} to the registers.
 */
public enum Format {
  /** a, b and c are registers. */
  REGISTERS(InstructionRecord.WORDS_WITH_THREE_OPERANDS),

  /** a and b are registers, and the column {@code imm_c} says whether c is immediate. */
  REGISTER_OR_IMMEDIATE(InstructionRecord.WORDS_WITH_THREE_OPERANDS),

  /** a and b are registers, and c is immediate. */
  IMMEDIATE(InstructionRecord.WORDS_WITH_TWO_REGISTERS),

  /** The same, and the record also has the word at b + c. */
  MEMORY(InstructionRecord.WORDS_WITH_THREE_OPERANDS),

  /** Only a is a register. */
  TWO_IMMEDIATES(InstructionRecord.WORDS_WITH_ONE_REGISTER);

  // How long after the instruction's clock each register is accessed.
  private static final int TICK_OF_A = 4;
  private static final int TICK_OF_B = 3;
  private static final int TICK_OF_C = 2;

  private final int words;

  Format(int words) {
    this.words = words;
  }

  public RecordShape shape() {
    return new RecordShape(words, 1);
  }

  /** Sets the state and the adapter, and returns the instruction for the chip's own columns. */
  public Instruction begin(Row row) {
    Instruction instruction = new Instruction(row);
    state(row.columns().in("state"), instruction);
    Columns adapter = row.columns().in("adapter");
    registerA(adapter, instruction);
    switch (this) {
      case REGISTERS -> {
        registerB(adapter, instruction);
        adapter.set("op_c", instruction.registerC());
        accessC(adapter, instruction, instruction.clock().plus(TICK_OF_C));
      }
      case REGISTER_OR_IMMEDIATE -> {
        registerB(adapter, instruction);
        adapter.set("op_c", limbs(instruction.immediate()));
        // An immediate's timestamp is all 0, like that of an access at clock 1 after one at 0.
        Int immediate = instruction.hasImmediateC();
        accessC(adapter, instruction, immediate.select(1, instruction.clock().plus(TICK_OF_C)));
        adapter.set("imm_c", immediate);
      }
      case IMMEDIATE, MEMORY -> {
        registerB(adapter, instruction);
        adapter.set("op_c_imm", limbs(instruction.immediate()));
      }
      case TWO_IMMEDIATES -> {
        adapter.set("op_b_imm", limbs(instruction.immediate()));
        adapter.set("op_c_imm", limbs(instruction.is(JAL).select(0, instruction.immediate())));
      }
    }
    return instruction;
  }

  private static void state(Columns state, Instruction instruction) {
    Int clock = instruction.clock();
    state
        .set("clk_high", Accesses.clockHigh(clock))
        .set("clk_16_24", clock.bits(LIMB_BITS, Byte.SIZE))
        .set("clk_0_16", clock.bits(0, LIMB_BITS))
        .set("pc", addressLimbs(instruction.pc()));
  }

  private static void registerA(Columns adapter, Instruction instruction) {
    Int clock = instruction.clock().plus(TICK_OF_A);
    adapter.set("op_a", instruction.registerA());
    Accesses.register(
        adapter.in("op_a_memory"), instruction.a(), instruction.earlierClockOfA(), clock);
    adapter.set("op_a_0", instruction.aIsX0());
  }

  private static void registerB(Columns adapter, Instruction instruction) {
    Int clock = instruction.clock().plus(TICK_OF_B);
    adapter.set("op_b", instruction.registerB());
    Accesses.register(
        adapter.in("op_b_memory"), instruction.b(), instruction.earlierClockOfB(), clock);
  }

  private static void accessC(Columns adapter, Instruction instruction, Int clock) {
    Accesses.register(
        adapter.in("op_c_memory"), instruction.c(), instruction.earlierClockOfC(), clock);
  }
}
