package org.shardspark.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.cuda.TestKernels;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.hash.Poseidon2;

/** The kernels' primitives against plain arithmetic, on every combination of extreme operands. */
@ExtendWith(RequiresGpu.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ArithmeticLaws {
  private static final int OPERANDS = 16;
  private static final int RESULT_WORDS = 4;

  private final Field field;
  private final int p;
  private final int[] words;
  private final int[] elements;
  private Context context;
  private Queue queue;

  ArithmeticLaws(Field field) {
    this.field = field;
    this.p = field.p();
    this.words =
        new int[] {0, 1, 2, p - 1, p, p + 1, Integer.MAX_VALUE, Integer.MIN_VALUE, -p, -2, -1};
    this.elements =
        new int[] {
          0,
          1,
          2,
          Integer.lowestOneBit(p - 1),
          p / 2,
          p / 2 + 1,
          Montgomery.from(field, 1),
          p - 2,
          p - 1
        };
  }

  @BeforeAll
  void open() {
    context = new Context(new Card(0));
    queue = new Queue(context, null);
  }

  @AfterAll
  void close() {
    queue.close();
    context.close();
  }

  @Test
  void multiplyAddCarriesAndWraps() {
    check(
        "multiply_add",
        combinations(words, words, words, words),
        x ->
            halves(Integer.toUnsignedLong(x[0]) * Integer.toUnsignedLong(x[1]) + wide(x[2], x[3])));
  }

  @Test
  void signedMultiplyAddCarriesAndWraps() {
    check(
        "multiply_add_signed",
        combinations(words, words, words, words),
        x -> halves((long) x[0] * x[1] + wide(x[2], x[3])));
  }

  @Test
  void addMinComparesUnsigned() {
    checkWord(
        "add_min",
        combinations(words, words),
        x -> Integer.compareUnsigned(x[0] + x[1], x[0]) < 0 ? x[0] + x[1] : x[0]);
  }

  @Test
  void reductionTakesAnythingBelowPTimesR() {
    checkWord(
        "reduce",
        combinations(words, elements),
        x -> Montgomery.toCanonical(field, field.reduce(wide(x[0], x[1]))));
  }

  @Test
  void fieldOperationsStayBelowP() {
    List<int[]> pairs = combinations(elements, elements);
    checkWord("add", pairs, x -> field.add(x[0], x[1]));
    checkWord("subtract", pairs, x -> field.subtract(x[0], x[1]));
    checkWord("multiply", pairs, x -> Montgomery.toCanonical(field, field.multiply(x[0], x[1])));
    checkWord("halve", pairs, x -> field.multiply(x[0], field.inverse(2)));
  }

  @Test
  void looseProductsOfAnyWordsFitAWord() {
    List<int[]> cases = combinations(words, words, new int[] {1 << 15, p, p + (1 << 15) - 1});
    int[] squares = run("loose_square", cases);
    int[] products = run("loose_product", cases);

    for (int i = 0; i < cases.size(); i++) {
      int[] x = cases.get(i);
      assertThat(Montgomery.from(field, Math.floorMod(squares[RESULT_WORDS * i], p)))
          .isEqualTo(Math.floorMod((long) x[0] * x[0], p));
      assertThat(Montgomery.from(field, Math.floorMod(products[RESULT_WORDS * i], p)))
          .isEqualTo(Math.floorMod((long) x[0] * x[1] + ((long) x[2] << 24), p));
    }
  }

  /** A quotient's estimate is worst where all lanes have the same extreme bytes. */
  @ParameterizedTest
  @CsvSource({"external_layer, 0", "external_layer_end, 12"})
  void theExternalLayerBringsAnyWordsWithinP(String primitive, int first) {
    SplittableRandom random = new SplittableRandom(5);
    List<int[]> states = new ArrayList<>();
    for (int top : new int[] {0x80, 0x81, 0xc0, 0xfe, 0, 0x40, 0x7d, 0x7e}) {
      for (int i = 0; i < 400; i++) {
        int low = i % 2 * 0xffffff;
        states.add(
            random.ints(Poseidon2.WIDTH, top, top + 2).map(high -> high << 24 | low).toArray());
        states.add(random.ints(Poseidon2.WIDTH).toArray());
      }
    }
    int[] results = run(primitive, states);

    for (int i = 0; i < RESULT_WORDS * states.size(); i++) {
      int lane = first + i % RESULT_WORDS;
      long exact = 0;
      for (int other = 0; other < Poseidon2.WIDTH; other++) {
        long weight = List.of(2, 3, 1, 1).get(Math.floorMod(other - lane, 4));
        exact += (other / 4 == lane / 4 ? 2 : 1) * weight * states.get(i / RESULT_WORDS)[other];
      }
      assertThat(results[i]).isStrictlyBetween(-p, p);
      assertThat((exact - results[i]) % p).isZero();
    }
  }

  @Test
  void lazyExtensionSumsDoNotOverflow() {
    int[][] choices = new int[3 * Ext.DEGREE][];
    // The largest factor after the reduction by X⁴ = w is p − 1.
    int wraps = field.divide(p - 1, field.w());
    Arrays.setAll(
        choices, i -> i / Ext.DEGREE == 1 ? new int[] {0, wraps, p - 1} : new int[] {0, p - 1});
    check(
        "extension_multiply_add",
        combinations(choices),
        x -> {
          Ext sum =
              field
                  .ext(x, 0)
                  .times(field.ext(x, 4))
                  .times(Montgomery.toCanonical(field, 1))
                  .plus(field.ext(x, 8));
          return new int[] {sum.c0(), sum.c1(), sum.c2(), sum.c3()};
        });
  }

  private void checkWord(String primitive, List<int[]> cases, ToIntFunction<int[]> plain) {
    check(primitive, cases, x -> new int[] {plain.applyAsInt(x), 0, 0, 0});
  }

  private void check(String primitive, List<int[]> cases, UnaryOperator<int[]> plain) {
    int[] results = run(primitive, cases);
    for (int i = 0; i < cases.size(); i++) {
      assertThat(Arrays.copyOfRange(results, RESULT_WORDS * i, RESULT_WORDS * (i + 1)))
          .as("%s of %s", primitive, Arrays.toString(cases.get(i)))
          .isEqualTo(plain.apply(cases.get(i)));
    }
  }

  private int[] run(String primitive, List<int[]> cases) {
    Words operands = new Words();
    cases.forEach(x -> operands.u32s(Arrays.copyOf(x, OPERANDS)));
    long memory = context.allocate(2L * operands.bytes());
    long results = memory + operands.bytes();
    try {
      queue.write(memory, operands);
      queue.launch(
          TestKernels.named("arithmetic", "test_" + primitive).in(field),
          Grid.covering(cases.size(), Gpu.THREADS),
          new TestKernels.Cases(Pointer.at(memory), cases.size(), Pointer.at(results)));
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
