package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.Ext;

/** The kernels' primitives against plain arithmetic, on every combination of extreme operands. */
@ExtendWith(RequiresGpu.class)
class ArithmeticTest {
  private static final int P = KOALA_BEAR.p();
  private static final int OPERANDS = 16;
  private static final int RESULT_WORDS = 4;
  private static final int[] WORDS = {
    0, 1, 2, P - 1, P, P + 1, Integer.MAX_VALUE, Integer.MIN_VALUE, -P, -2, -1
  };
  private static final int[] ELEMENTS = {
    0, 1, 2, 1 << 24, P / 2, P / 2 + 1, Montgomery.from(KOALA_BEAR, 1), P - 2, P - 1
  };
  private static final int[] SIGNED = {1 - P, -P / 2, -1, 0, 1, P / 2, P - 1};

  private static Context context;
  private static Queue queue;

  @BeforeAll
  static void open() {
    context = new Context(new Card(0));
    queue = new Queue(context, KOALA_BEAR, null);
  }

  @AfterAll
  static void close() {
    queue.close();
    context.close();
  }

  @Test
  void multiplyAddCarriesAndWraps() {
    check(
        "multiply_add",
        combinations(WORDS, WORDS, WORDS, WORDS),
        x ->
            halves(Integer.toUnsignedLong(x[0]) * Integer.toUnsignedLong(x[1]) + wide(x[2], x[3])));
  }

  @Test
  void signedMultiplyAddCarriesAndWraps() {
    check(
        "multiply_add_signed",
        combinations(WORDS, WORDS, WORDS, WORDS),
        x -> halves((long) x[0] * x[1] + wide(x[2], x[3])));
  }

  @Test
  void addMinComparesUnsigned() {
    checkWord(
        "add_min",
        combinations(WORDS, WORDS),
        x -> Integer.compareUnsigned(x[0] + x[1], x[0]) < 0 ? x[0] + x[1] : x[0]);
  }

  @Test
  void reductionTakesAnythingBelowPTimesR() {
    checkWord(
        "reduce",
        combinations(WORDS, ELEMENTS),
        x -> Montgomery.toCanonical(KOALA_BEAR, KOALA_BEAR.reduce(wide(x[0], x[1]))));
  }

  @Test
  void fieldOperationsStayBelowP() {
    List<int[]> pairs = combinations(ELEMENTS, ELEMENTS);
    checkWord("add", pairs, x -> KOALA_BEAR.add(x[0], x[1]));
    checkWord("subtract", pairs, x -> KOALA_BEAR.subtract(x[0], x[1]));
    checkWord(
        "multiply",
        pairs,
        x -> Montgomery.toCanonical(KOALA_BEAR, KOALA_BEAR.multiply(x[0], x[1])));
    checkWord("halve", pairs, x -> KOALA_BEAR.multiply(x[0], KOALA_BEAR.inverse(2)));
  }

  @Test
  void signedProductsNeedNoCorrection() {
    List<int[]> pairs = combinations(SIGNED, SIGNED);
    int[] results = run("multiply_signed", pairs);

    for (int i = 0; i < pairs.size(); i++) {
      int product = Math.floorMod((long) pairs.get(i)[0] * pairs.get(i)[1], P);
      assertThat(results[RESULT_WORDS * i]).isStrictlyBetween(-P, P);
      assertThat(Math.floorMod(results[RESULT_WORDS * i], P))
          .isEqualTo(Montgomery.toCanonical(KOALA_BEAR, product));
    }
  }

  @Test
  void lazyExtensionSumsDoNotOverflow() {
    int[][] choices = new int[3 * Ext.DEGREE][];
    // Three times P / 3 is P − 1, the largest factor after the reduction by X⁴ = 3.
    Arrays.setAll(
        choices, i -> i / Ext.DEGREE == 1 ? new int[] {0, P / 3, P - 1} : new int[] {0, P - 1});
    check(
        "extension_multiply_add",
        combinations(choices),
        x -> {
          Ext sum =
              KOALA_BEAR
                  .ext(x, 0)
                  .times(KOALA_BEAR.ext(x, 4))
                  .times(Montgomery.toCanonical(KOALA_BEAR, 1))
                  .plus(KOALA_BEAR.ext(x, 8));
          return new int[] {sum.c0(), sum.c1(), sum.c2(), sum.c3()};
        });
  }

  private static void checkWord(String primitive, List<int[]> cases, ToIntFunction<int[]> plain) {
    check(primitive, cases, x -> new int[] {plain.applyAsInt(x), 0, 0, 0});
  }

  private static void check(String primitive, List<int[]> cases, UnaryOperator<int[]> plain) {
    int[] results = run(primitive, cases);
    for (int i = 0; i < cases.size(); i++) {
      assertThat(Arrays.copyOfRange(results, RESULT_WORDS * i, RESULT_WORDS * (i + 1)))
          .as("%s of %s", primitive, Arrays.toString(cases.get(i)))
          .isEqualTo(plain.apply(cases.get(i)));
    }
  }

  private static int[] run(String primitive, List<int[]> cases) {
    Struct operands = new Struct();
    cases.forEach(x -> operands.u32s(Arrays.copyOf(x, OPERANDS)));
    long memory = context.allocate(2L * operands.bytes());
    long results = memory + operands.bytes();
    try {
      queue.write(memory, operands);
      queue.launch(
          new Kernel("arithmetic", "test_" + primitive),
          Grid.covering(cases.size(), Gpu.THREADS),
          new Struct().pointer(memory).u32(cases.size()).pointer(results));
      return queue.read(results, RESULT_WORDS * cases.size());
    } finally {
      context.free(memory);
    }
  }

  private static List<int[]> combinations(int[]... choices) {
    Stream<int[]> tuples = Stream.of(new int[0]);
    for (int[] choice : choices) {
      tuples =
          tuples.flatMap(
              start ->
                  Arrays.stream(choice)
                      .mapToObj(
                          last ->
                              IntStream.concat(Arrays.stream(start), IntStream.of(last))
                                  .toArray()));
    }
    return tuples.toList();
  }

  private static long wide(int low, int high) {
    return (long) high << Integer.SIZE | Integer.toUnsignedLong(low);
  }

  private static int[] halves(long value) {
    return new int[] {(int) value, (int) (value >>> Integer.SIZE), 0, 0};
  }
}
