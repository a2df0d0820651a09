package org.shardspark.internal.sp1.rows.precompile.modular;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.precompile.modular.Operation.Operator;

/**
 * A chain of operations in a prime field, on numbers that are known by their first word in a
 * record. The host adds each step's result and quotient to the record, so that in a row no step
 * waits for another.
 */
final class Calculation {
  /** a·b + c·d. */
  record Products(int a, int b, int c, int d) {}

  private interface Claim {
    Congruence of(Int variant, IntFunction<List<Int>> number);
  }

  private record Step(String name, int quotient, Claim claim) {}

  private final PrimeField field;
  private final List<BiConsumer<Calculator, List<long[]>>> work = new ArrayList<>();
  private final Map<Integer, Step> steps = new HashMap<>();
  private final Map<Integer, Integer> inverses = new HashMap<>();
  private int words;

  Calculation(PrimeField field, int firstFreeWord) {
    this.field = field;
    this.words = firstFreeWord;
  }

  PrimeField field() {
    return field;
  }

  /** Of the whole record. */
  int words() {
    return words;
  }

  int constant(long value) {
    return constant(BigInteger.valueOf(value));
  }

  int constant(BigInteger value) {
    int number = reserve();
    long[] reduced = Numbers.words(value.mod(field.modulus()), field.words());
    onEach((calculator, record) -> System.arraycopy(reduced, 0, record, number, reduced.length));
    return number;
  }

  int add(String name, int a, int b) {
    return apply(name, List.of(Operator.ADD), a, b);
  }

  int add(String name, Products sum) {
    int result = reserve();
    confirm(name, result, sum, result);
    return result;
  }

  int subtract(String name, int a, int b) {
    return apply(name, List.of(Operator.SUBTRACT), a, b);
  }

  int multiply(String name, int a, int b) {
    return apply(name, List.of(Operator.MULTIPLY), a, b);
  }

  int divide(String name, int a, int b) {
    return apply(name, List.of(Operator.DIVIDE), a, b);
  }

  /** A step whose operator is chosen by the call's variant. */
  int apply(String name, List<Operator> operators, int a, int b) {
    Operation operation = new Operation(operators, a, b);
    int inverse =
        operators.contains(Operator.DIVIDE) ? inverses.computeIfAbsent(b, this::invert) : b;
    int result = reserve();
    addStep(
        name,
        result,
        (calculator, record) -> operation.evaluate(calculator, record, inverse, result),
        (variant, number) -> operation.congruence(variant, number, result));
    return result;
  }

  /** A step that shows a result which the record already has, by sum ≡ total. */
  void confirm(String name, int result, Products sum, int total) {
    addStep(
        name,
        result,
        (calculator, record) -> {
          calculator.addProducts(record, sum.a(), sum.b(), sum.c(), sum.d());
          calculator.storeRemainder(record, total);
        },
        (variant, number) ->
            new Congruence(
                BytePolynomial.product(number.apply(sum.a()), number.apply(sum.b()))
                    .plus(BytePolynomial.product(number.apply(sum.c()), number.apply(sum.d()))),
                number.apply(total)));
  }

  void derive(List<long[]> records) {
    Calculator calculator = new Calculator(field);
    work.forEach(part -> part.accept(calculator, records));
  }

  void fillStep(Row row, IntFunction<Int> record, int result) {
    Step step = Objects.requireNonNull(steps.get(result));
    step.claim()
        .of(record.apply(CallRecord.VARIANT), number -> read(record, number))
        .fill(
            row.columns().in(step.name()),
            read(record, result),
            read(record, step.quotient()),
            modulus(row));
  }

  /** Shows that a step's result is reduced. */
  void fillBound(Row row, IntFunction<Int> record, int result) {
    String name = Objects.requireNonNull(steps.get(result)).name() + "_range";
    Bound.fill(row.columns().in(name), read(record, result), modulus(row), row.constant(1));
  }

  /** The evaluation leaves the claim's quotient in the calculator. */
  private void addStep(
      String name, int result, BiConsumer<Calculator, long[]> evaluation, Claim claim) {
    int quotient = reserve();
    steps.put(result, new Step(name, quotient, claim));
    onEach(evaluation.andThen((calculator, record) -> calculator.storeQuotient(record, quotient)));
  }

  private int invert(int number) {
    int inverse = reserve();
    work.add((calculator, records) -> calculator.invert(records, number, inverse));
    return inverse;
  }

  private void onEach(BiConsumer<Calculator, long[]> part) {
    work.add((calculator, records) -> records.forEach(record -> part.accept(calculator, record)));
  }

  private int reserve() {
    words += field.words();
    return words - field.words();
  }

  private List<Int> read(IntFunction<Int> record, int number) {
    return Numbers.read(record, number, field.words());
  }

  private List<Int> modulus(Row row) {
    return Arrays.stream(Numbers.words(field.modulus(), field.words()))
        .mapToObj(row::constant)
        .toList();
  }
}
