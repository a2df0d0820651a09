package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.openvm.rows.Step.bytes;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;

/** Loads and stores. Each reads its base and a whole word, and writes a whole word. */
final class Transfers {
  /** By opcode: LW, LBU, LHU, SW, SH and SB. LB and LH follow, in a chip of their own. */
  private static final long[] MASKS = {0xffffffffL, 0xff, 0xffff, 0xffffffffL, 0xffff, 0xff};

  private static final int FIRST_STORE = 3;
  private static final int LOAD_BYTE = 6;

  /** By 4·opcode + the byte within the word: the four flags as digits, the first lowest. */
  private static final long[] FLAGS = {
    0x0002, 0, 0, 0, 0x2000, 0x0001, 0x0010, 0x0100, 0x0020, 0, 0x0200, 0, 0x1000, 0, 0, 0, 0x0011,
    0, 0x0101, 0, 0x1001, 0x0110, 0x1010, 0x1100
  };

  private Transfers() {}

  static void loadOrStore(Step step) {
    Int place = adapter(step);
    Int shift = place.times(Byte.SIZE);
    Int mask = step.row.pick(MASKS, step.opcode);
    Int isLoad = step.opcode.isBelow(FIRST_STORE);
    Int loaded = step.second.shiftRight(shift).and(mask);
    Int stored =
        step.overwritten
            .and(mask.shiftLeft(shift).not())
            .or(step.second.and(mask).shiftLeft(shift));
    step.columns
        .set("flags", step.row.pick(FLAGS, step.opcode.times(4).plus(place)).split(4, 4))
        .set("is_valid", 1)
        .set("is_load", isLoad)
        .set("read_data", bytes(step.second))
        .set("write_data", bytes(isLoad.select(loaded, stored)));
  }

  /** The half of the word that has the value comes first. */
  static void loadSigned(Step step) {
    Int place = adapter(step);
    Int isByte = step.opcode.isEqual(LOAD_BYTE);
    Int isFirstByte = isByte.and(place.bit(0).isZero());
    Int turned =
        place.bit(1).select(step.second.rotateRight(Short.SIZE, Integer.SIZE), step.second);
    step.columns
        .set("opcode_loadb_flag0", isFirstByte)
        .set("opcode_loadb_flag1", isByte.and(place.bit(0)))
        .set("opcode_loadh_flag", isByte.isZero())
        .set("shift_most_sig_bit", place.bit(1))
        .set(
            "data_most_sig_bit",
            isFirstByte.select(turned.bit(Byte.SIZE - 1), turned.bit(Short.SIZE - 1)))
        .set("shifted_read_data", bytes(turned));
  }

  /** Returns the place of the address within its word. */
  private static Int adapter(Step step) {
    Columns columns = step.columns;
    step.state(columns);
    step.read(columns.in("rs1_aux_cols"), 0);
    step.read(columns.in("read_data_aux"), 1);
    step.access(columns.in("write_base_aux"), 2, step.f);
    columns
        .set("rs1_ptr", step.b)
        .set("rs1_data", bytes(step.first))
        .set("rd_rs2_ptr", step.f.select(step.a, 0))
        .set("imm", step.c)
        .set("imm_sign", step.g)
        .set("mem_ptr_limbs", step.address().split(Short.SIZE, 2))
        .set("mem_as", step.e)
        .set("needs_write", step.f)
        .set("prev_data", bytes(step.overwritten));
    return step.address().bits(0, 2);
  }
}
