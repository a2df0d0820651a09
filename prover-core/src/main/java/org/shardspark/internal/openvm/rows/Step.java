package org.shardspark.internal.openvm.rows;

import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.SharedTable;

/**
 * One instruction of RV32IM as it ran: a record of the bridge's tracer, and the instruction's
 * operands. It makes up to three accesses, each a tick after the one before.
 */
final class Step {
  /**
   * The first pc, and then a word for each instruction. That has the opcode within its chip and the
   * operands a, b, e, f and g as bytes and bits, and c in its high half.
   */
  static final SharedTable INSTRUCTIONS = new SharedTable("instructions");

  /** The pc, the time, when each access's cell was last accessed, and three values. */
  static final RecordShape SHAPE = new RecordShape(4, 1);

  /** The time since an earlier access has two limbs, and the range table checks this many bits. */
  private static final int LIMB_BITS = 17;

  final Row row;
  final Columns columns;
  final Int pc;

  /** What the write has replaced. */
  final Int overwritten;

  /** What the first two accesses have read, or the immediate in place of the second. */
  final Int first;

  final Int second;
  final Int opcode;

  /** OpenVM's operands. */
  final Int a;

  final Int b;
  final Int c;
  final Int e;
  final Int f;
  final Int g;

  private final Int time;

  Step(Row row) {
    this.row = row;
    this.columns = row.columns();
    this.pc = row.half(0);
    this.time = row.half(1);
    this.overwritten = row.half(5);
    this.first = row.half(6);
    this.second = row.half(7);
    Int index = pc.minus(row.load(INSTRUCTIONS, row.constant(0))).shiftRight(2);
    Int instruction = row.load(INSTRUCTIONS, index.plus(1));
    this.opcode = instruction.bits(0, Byte.SIZE);
    this.a = instruction.bits(8, Byte.SIZE);
    this.b = instruction.bits(16, Byte.SIZE);
    this.e = instruction.bits(24, 3);
    this.f = instruction.bit(27);
    this.g = instruction.bit(28);
    this.c = instruction.bits(Integer.SIZE, Integer.SIZE - 1);
  }

  static List<Int> bytes(Int word) {
    return word.split(Byte.SIZE, Integer.BYTES);
  }

  /** The low 32 bits of {@link #first} plus the 16-bit immediate c, whose sign is g. */
  Int address() {
    return first.plus(c).minus(g.shiftLeft(Short.SIZE)).bits(0, Integer.SIZE);
  }

  void state(Columns adapter) {
    adapter.in("from_state").set("pc", pc).set("timestamp", time);
  }

  /** Sets a flag for each of the chip's opcodes, which are named in their order. */
  void flags(String... opcodes) {
    for (int i = 0; i < opcodes.length; i++) {
      columns.set("opcode_" + opcodes[i] + "_flag", opcode.isEqual(i));
    }
  }

  void read(Columns aux, int tick) {
    access(aux.in("base"), tick, row.constant(1));
  }

  /** One that does not happen leaves zeros in the record. */
  void write(Columns aux, int tick, Int happens) {
    access(aux.in("base"), tick, happens);
    aux.set("prev_data", bytes(overwritten));
  }

  void access(Columns base, int tick, Int happens) {
    Int before = row.half(2 + tick);
    Int between = happens.select(time.plus(tick - 1).minus(before), 0);
    base.set("prev_timestamp", before)
        .in("timestamp_lt_aux")
        .set("lower_decomp", between.split(LIMB_BITS, 2));
  }
}
