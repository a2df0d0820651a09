package org.shardspark.internal.sp1.rows.precompile.modular;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.gadget.Comparisons;
import org.shardspark.internal.sp1.rows.precompile.call.CallColumns;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** Arithmetic on integers of 256 bits. */
public final class Uint256Chips {
  private static final int WORDS = 4;
  private static final BigInteger TWO_TO_256 = BigInteger.ONE.shiftLeft(Long.SIZE * WORDS);

  /** x ← x·y mod m, where m follows y, and 0 stands for 2^256. The quotient is derived. */
  private static final CallRecord MODULAR = new CallRecord(Precompile.UINT256_MUL);

  private static final int MODULUS = MODULAR.operand(1) + WORDS;
  private static final int MODULAR_WORDS = MODULAR.firstDerived() + WORDS;

  /** a + b + c or a·b + c, whose low half goes to d and whose high half goes to e. */
  private static final CallRecord WIDE =
      new CallRecord(Precompile.UINT256_ADD_CARRY, Precompile.UINT256_MUL_CARRY);

  private static final List<String> WIDE_OPERANDS = List.of("a", "b", "c", "d", "e");

  private Uint256Chips() {}

  public static List<CallChip> all() {
    return List.of(
        new CallChip(
            "Uint256MulMod",
            chip -> program(chip, MODULAR_WORDS, Uint256Chips::fillModular),
            MODULAR.writer(MODULAR_WORDS, batch -> batch.forEach(Uint256Chips::deriveQuotient))),
        new CallChip(
            "Uint256Ops",
            chip -> program(chip, WIDE.firstDerived(), Uint256Chips::fillWide),
            WIDE.writer()));
  }

  /** A padding row claims that 0 ≡ 0. */
  private static RowProgram program(Chip chip, int words, Consumer<Row> recorded) {
    return new RowProgram(
        Field.KOALA_BEAR,
        chip,
        new RecordShape(words, 1),
        recorded,
        row -> {
          List<Int> zero = Collections.nCopies(WORDS, row.constant(0));
          fillOutput(row, BytePolynomial.of(zero), zero, zero, zero);
        });
  }

  private static void deriveQuotient(long[] record) {
    BigInteger modulus = Numbers.read(record, MODULUS, WORDS);
    BigInteger quotient =
        Numbers.read(record, MODULAR.operand(0), WORDS)
            .multiply(Numbers.read(record, MODULAR.operand(1), WORDS))
            .divide(modulus.signum() == 0 ? TWO_TO_256 : modulus);
    System.arraycopy(Numbers.words(quotient, WORDS), 0, record, MODULAR.firstDerived(), WORDS);
  }

  private static void fillModular(Row row) {
    CallColumns call = new CallColumns(row, MODULAR);
    call.clock();
    call.pointer("x", 0);
    call.pointer("y", 1);
    call.addresses("x", 0, WORDS);
    call.addresses("y", 1, 2 * WORDS);
    call.accessesWithBytes("x", MODULAR.through(0));
    call.accessesWithBytes("y", MODULAR.through(1));

    List<Int> modulus = read(row, MODULUS);
    List<Int> result = read(row, MODULAR.written(0));
    Int byteSum = Numbers.bytes(modulus).stream().reduce(row.constant(0), Int::plus);
    Int isZero = Comparisons.isZero(row.columns().in("modulus_is_zero"), byteSum);
    row.columns().set("modulus_is_not_zero", isZero.isZero());
    BytePolynomial product =
        BytePolynomial.product(read(row, MODULAR.operand(0)), read(row, MODULAR.operand(1)));
    fillOutput(row, product, read(row, MODULAR.firstDerived()), modulus, result);
    Bound.fill(row.columns().in("output_range"), result, modulus, isZero.isZero());
    row.columns().set("is_real", 1);
  }

  private static void fillWide(Row row) {
    CallColumns call = new CallColumns(row, WIDE);
    call.clock();
    for (int i = 0; i < WIDE_OPERANDS.size(); i++) {
      call.pointer(WIDE_OPERANDS.get(i), i);
      if (i >= 2) {
        call.register(WIDE_OPERANDS.get(i), i);
      }
      call.addresses(WIDE_OPERANDS.get(i), i, WORDS);
    }
    for (int i = 0; i < 3; i++) {
      call.accessesWithBytes(WIDE_OPERANDS.get(i), WIDE.through(i));
    }
    call.accesses("d", WIDE.through(3));
    call.accesses("e", WIDE.through(4));

    Int isSum = row.word(CallRecord.VARIANT).isZero();
    BytePolynomial total =
        BytePolynomial.sumOrProduct(isSum, read(row, WIDE.operand(0)), read(row, WIDE.operand(1)))
            .plus(BytePolynomial.of(read(row, WIDE.operand(2))));
    List<Int> noModulus = Collections.nCopies(WORDS, row.constant(0));
    fillOutput(row, total, read(row, WIDE.written(WORDS)), noModulus, read(row, WIDE.written(0)));
    row.columns().set("is_add", isSum).set("is_mul", isSum.isZero()).set("is_real", 1);
  }

  private static void fillOutput(
      Row row, BytePolynomial total, List<Int> quotient, List<Int> modulus, List<Int> result) {
    List<Int> widened = new ArrayList<>(modulus);
    widened.add(modulus.stream().reduce(row.constant(0), Int::or).isZero());
    new Congruence(total, result).fill(row.columns().in("output"), result, quotient, widened);
  }

  private static List<Int> read(Row row, int first) {
    return Numbers.read(row::word, first, WORDS);
  }
}
