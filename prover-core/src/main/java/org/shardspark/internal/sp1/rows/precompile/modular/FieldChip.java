package org.shardspark.internal.sp1.rows.precompile.modular;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.precompile.call.CallColumns;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Footprint.Access;
import org.shardspark.internal.sp1.rows.record.Precompile;

/**
 * A chip whose call replaces its first operand by the results of a {@link Calculation}. An operand
 * is one element of the field, or two. The row has the call, its accesses, the steps, and the
 * bounds of the results.
 */
final class FieldChip {
  private static final List<String> OPERANDS = List.of("x", "y");

  private final String name;
  private final CallRecord layout;
  private final Calculation calculation;
  private final int operands;
  private final List<String> variantFlags = new ArrayList<>();
  private final List<Integer> onesInPadding = new ArrayList<>();

  FieldChip(PrimeField field, Precompile... variants) {
    this.name = variants[0].chips().get(0);
    this.layout = new CallRecord(variants);
    this.calculation = new Calculation(field, layout.firstDerived());
    this.operands = layout.through(1).isEmpty() ? 1 : 2;
  }

  Calculation calculation() {
    return calculation;
  }

  int element(int operand, int index) {
    return layout.operand(operand) + index * calculation.field().words();
  }

  /** An element of what the call wrote. */
  int written(int index) {
    return layout.written(index * calculation.field().words());
  }

  /** Adds columns that flag the first variants. Padding rows count as the very first. */
  FieldChip flagging(String... variants) {
    variantFlags.addAll(List.of(variants));
    return this;
  }

  /** Padding rows calculate with operands of 0, except for these, which are 1. */
  FieldChip paddingWithOnes(Integer... elements) {
    onesInPadding.addAll(List.of(elements));
    return this;
  }

  /** Both lists are in the order of the chip's columns. */
  CallChip of(List<Integer> steps, List<Integer> results) {
    BiConsumer<Row, IntFunction<Int>> arithmetic =
        (row, record) -> {
          steps.forEach(step -> calculation.fillStep(row, record, step));
          results.forEach(result -> calculation.fillBound(row, record, result));
        };
    return new CallChip(
        name,
        chip ->
            new RowProgram(
                Field.KOALA_BEAR,
                chip,
                new RecordShape(calculation.words(), 1),
                row -> {
                  fillCall(row);
                  arithmetic.accept(row, row::word);
                },
                row -> arithmetic.accept(row, pad(row))),
        layout.writer(calculation.words(), calculation::derive));
  }

  private void fillCall(Row row) {
    CallColumns call = new CallColumns(row, layout);
    row.columns().set("is_real", 1);
    call.clock();
    flag(row, row.word(CallRecord.VARIANT));
    for (int i = 0; i < operands; i++) {
      call.pointer(OPERANDS.get(i), i);
    }
    for (int i = 0; i < operands; i++) {
      call.addresses(OPERANDS.get(i), i, layout.through(i).size());
    }
    for (int i = 0; i < operands; i++) {
      call.accessesWithBytes(OPERANDS.get(i), layout.through(i));
    }
  }

  /** Sets what a padding row has of a call, and returns the words of its record. */
  private IntFunction<Int> pad(Row row) {
    flag(row, row.constant(0));
    long[] record = new long[calculation.words()];
    for (int element : onesInPadding) {
      record[element] = 1;
      Access access = layout.accesses().get(element - layout.earlierValue(0));
      CallColumns.readOfOne(row, OPERANDS.get(access.argument()), access.word());
    }
    calculation.derive(List.of(record));
    return word -> row.constant(record[word]);
  }

  private void flag(Row row, Int variant) {
    for (int i = 0; i < variantFlags.size(); i++) {
      row.columns().set(variantFlags.get(i), variant.isEqual(i));
    }
  }
}
