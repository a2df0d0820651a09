package org.shardspark.internal.sp1.rows.precompile.modular;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CalculatorTest {
  private static final int TRIALS = 2000;

  /** Random words would hardly ever make a carry run on, or an estimate fall short by 2. */
  private static final long[] EDGES = {0, 1, -1, -2, Long.MIN_VALUE, Long.MAX_VALUE};

  private final Random random = new Random(1);

  static List<PrimeField> fields() {
    return List.of(
        PrimeField.SECP256K1,
        PrimeField.SECP256R1,
        PrimeField.ED25519,
        PrimeField.BN254,
        PrimeField.BLS12381);
  }

  @ParameterizedTest
  @MethodSource("fields")
  void quotientsAndRemaindersAreThoseOfIntegers(PrimeField field) {
    Calculator calculator = new Calculator(field);
    BigInteger p = field.modulus();
    int n = field.words();
    for (int trial = 0; trial < TRIALS; trial++) {
      BigInteger reduced = number(field).mod(p);
      BigInteger any = number(field);
      BigInteger half = any.mod(p).shiftRight(1);
      long[] words = words(field, reduced, any, half);

      calculator.add(words, n, n);
      assertThat(outcome(calculator, n)).isEqualTo(any.add(any).divideAndRemainder(p));
      calculator.multiply(words, 0, words, n);
      assertThat(outcome(calculator, n)).isEqualTo(reduced.multiply(any).divideAndRemainder(p));
      calculator.addProducts(words, 0, 2 * n, 2 * n, 2 * n);
      assertThat(outcome(calculator, n))
          .isEqualTo(reduced.add(half).multiply(half).divideAndRemainder(p));
      calculator.subtract(words, 0, n);
      BigInteger difference = reduced.subtract(any).mod(p);
      assertThat(outcome(calculator, n)).containsExactly(difference.add(any).divide(p), difference);
    }
  }

  @ParameterizedTest
  @MethodSource("fields")
  void everyElementOfABatchGetsItsInverse(PrimeField field) {
    BigInteger p = field.modulus();
    int n = field.words();
    for (int size : List.of(1, 2, 100)) {
      List<BigInteger> elements =
          Stream.generate(() -> number(field).mod(p).max(ONE)).limit(size).toList();
      List<long[]> records = elements.stream().map(each -> words(field, each, each)).toList();
      new Calculator(field).invert(records, 0, n);
      assertThat(records.stream().map(record -> Numbers.read(record, n, n)))
          .isEqualTo(elements.stream().map(each -> each.modInverse(p)).toList());
    }
  }

  private BigInteger number(PrimeField field) {
    long[] words = Numbers.words(field.modulus(), field.words());
    for (int i = 0; i < words.length; i++) {
      int choice = random.nextInt(EDGES.length + 4);
      if (choice < EDGES.length) {
        words[i] = EDGES[choice];
      } else if (choice % 2 == 0) {
        words[i] = random.nextLong();
      }
    }
    return Numbers.read(words, 0, words.length);
  }

  private static long[] words(PrimeField field, BigInteger... numbers) {
    return Stream.of(numbers)
        .flatMapToLong(number -> LongStream.of(Numbers.words(number, field.words())))
        .toArray();
  }

  private static BigInteger[] outcome(Calculator calculator, int n) {
    long[] words = new long[2 * n];
    calculator.storeQuotient(words, 0);
    calculator.storeRemainder(words, n);
    return new BigInteger[] {Numbers.read(words, 0, n), Numbers.read(words, n, n)};
  }
}
