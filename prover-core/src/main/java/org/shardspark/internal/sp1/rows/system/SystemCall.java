package org.shardspark.internal.sp1.rows.system;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.lowBytes;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.gadget.Comparisons;
import org.shardspark.internal.sp1.rows.gadget.Format;
import org.shardspark.internal.sp1.rows.gadget.Instruction;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;

/** The system calls that the chip of {@code ecall} tells apart, by the lowest byte of t0. */
public enum SystemCall {
  HALT(0x00, "is_halt_check"),
  ENTER_UNCONSTRAINED(0x03, "is_enter_unconstrained"),
  COMMIT(0x10, "is_commit"),
  COMMIT_DEFERRED_PROOFS(0x1a, "is_commit_deferred_proofs"),
  HINT_LEN(0xf0, "is_hint_len");

  public static final String CHIP = "SyscallInstrs";

  /** Where a program is once it has halted. */
  public static final long HALT_PC = 1;

  private static final int DIGEST_WORDS = 8;

  private final int id;
  private final String columns;

  SystemCall(int id, String columns) {
    this.id = id;
    this.columns = columns;
  }

  public int id() {
    return id;
  }

  /** A commit's b is the index of a digest's word, and its c is that word. */
  static void describe(Row row) {
    Instruction call = Format.REGISTERS.begin(row);
    Columns columns = row.columns();
    Int halts = HALT.test(columns, call);
    Int commits = COMMIT.test(columns, call);
    Int defers = COMMIT_DEFERRED_PROOFS.test(columns, call);
    ENTER_UNCONSTRAINED.test(columns, call);
    HINT_LEN.test(columns, call);
    Int index = commits.or(defers).select(call.b(), DIGEST_WORDS);
    columns
        .set("next_pc", nextPc(call, halts))
        .set("is_halt", halts)
        .set("op_a_value", limbs(row.word(InstructionRecord.RESULT)))
        .set("index_bitmap", IntStream.range(0, DIGEST_WORDS).mapToObj(index::isEqual).toList())
        .set(
            "expected_public_values_digest",
            commits.select(call.c(), 0).split(Byte.SIZE, Integer.BYTES))
        .set("is_real", 1);
    columns.in("a_low_bytes").set("low_bytes", lowBytes(call.a()));
    checkInField(columns.in("op_b_range_check"), call.b(), halts);
    checkInField(columns.in("op_c_range_check"), call.c(), defers);
  }

  private Int test(Columns all, Instruction call) {
    return Comparisons.isZero(all.in(columns), call.a().bits(0, Byte.SIZE).element().minus(id));
  }

  /** A carry stays in the lowest limb, for StateBump. */
  private static List<Int> nextPc(Instruction call, Int halts) {
    List<Int> pc = addressLimbs(halts.select(HALT_PC, call.pc()));
    Int step = halts.select(0, call.followingPc().minus(call.pc()));
    return List.of(pc.get(0).plus(step), pc.get(1), pc.get(2));
  }

  /** The prime is 1 mod 2^16, so a word is below it if its second limb is below the prime's. */
  private static void checkInField(Columns columns, Int word, Int applies) {
    Int below = limbs(word).get(1).isBelow(Field.KOALA_BEAR.p() >>> LIMB_BITS);
    columns.in("most_sig_limb_lt_top_limb").set("bit", applies.and(below));
  }
}
