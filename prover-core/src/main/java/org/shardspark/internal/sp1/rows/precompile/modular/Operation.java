package org.shardspark.internal.sp1.rows.precompile.modular;

import java.util.List;
import java.util.function.IntFunction;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;

/** An operation on two numbers. It has one operator, or else one for each variant of the call. */
record Operation(List<Operator> operators, int a, int b) {
  enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE
  }

  /** Only a division reads the inverse of b. */
  void evaluate(Calculator calculator, long[] record, int inverse, int result) {
    Operator operator = operators.get(operators.size() == 1 ? 0 : (int) record[CallRecord.VARIANT]);
    switch (operator) {
      case ADD -> calculator.add(record, a, b);
      case SUBTRACT -> calculator.subtract(record, a, b);
      case MULTIPLY -> calculator.multiply(record, a, record, b);
      case DIVIDE -> calculator.multiply(record, a, record, inverse);
    }
    calculator.storeRemainder(record, result);
    if (operator == Operator.DIVIDE) {
      calculator.multiply(record, result, record, b);
    }
  }

  /** A chip shows a − b = r as r + b ≡ a, and a / b = r as r·b ≡ a. */
  Congruence congruence(Int variant, IntFunction<List<Int>> number, int result) {
    Int backwards = isOneOf(variant, Operator.SUBTRACT, Operator.DIVIDE);
    Int isSum = isOneOf(variant, Operator.ADD, Operator.SUBTRACT);
    List<Int> first = Numbers.select(backwards, number.apply(result), number.apply(a));
    return new Congruence(
        BytePolynomial.sumOrProduct(isSum, first, number.apply(b)),
        Numbers.select(backwards, number.apply(a), number.apply(result)));
  }

  private Int isOneOf(Int variant, Operator first, Operator second) {
    List<Int> flags =
        operators.stream()
            .map(is -> variant.constant(is == first || is == second ? 1 : 0))
            .toList();
    Int flag = flags.get(0);
    for (int i = 1; i < flags.size(); i++) {
      flag = variant.isEqual(i).select(flags.get(i), flag);
    }
    return flag;
  }
}
