package org.shardspark.internal.grumpkin.gpu;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.cuda.TestKernels;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.grumpkin.Seeded;
import org.shardspark.internal.grumpkin.testing.Elements;

/** {@code carry.cuh} against BigInteger, in each mode and with the flag set and clear. */
class CarryChainTest extends CurveKernelFixture {
  private static final int RESULT_BYTES = 3 * Long.BYTES;

  /** In the order of the header's {@code Carry}. */
  private enum Mode {
    ALONE,
    IN,
    OUT,
    THROUGH
  }

  private record Operands(int bits, BigInteger a, BigInteger b, BigInteger c, BigInteger d) {
    BigInteger low() {
      return a.multiply(b).mod(ONE.shiftLeft(bits));
    }

    BigInteger high() {
      return a.multiply(b).shiftRight(bits);
    }

    BigInteger wideAddend() {
      return d.shiftLeft(bits).add(c);
    }
  }

  enum Primitive {
    ADD,
    SUBTRACT,
    MULTIPLY_LOW,
    MULTIPLY_HIGH,
    MULTIPLY_WIDE,
    MULTIPLY_ADD_LOW,
    MULTIPLY_ADD_HIGH,
    MULTIPLY_ADD_WIDE,
    PACK,
    UNPACK;

    /** Before it wraps around. */
    BigInteger exact(Operands x, BigInteger carry) {
      return switch (this) {
        case ADD -> x.a().add(x.b()).add(carry);
        case SUBTRACT -> x.a().subtract(x.b()).subtract(carry);
        case MULTIPLY_LOW -> x.low();
        case MULTIPLY_HIGH -> x.high();
        case MULTIPLY_WIDE -> x.a().multiply(x.b());
        case MULTIPLY_ADD_LOW -> x.low().add(x.c()).add(carry);
        case MULTIPLY_ADD_HIGH -> x.high().add(x.c()).add(carry);
        case MULTIPLY_ADD_WIDE -> x.a().multiply(x.b()).add(x.wideAddend()).add(carry);
        case PACK -> word(x.b(), 0, 32).shiftLeft(32).add(word(x.a(), 0, 32));
        case UNPACK -> x.a();
      };
    }

    /** The low word, the high one if there is one, and the flag. */
    List<BigInteger> result(Operands x, Mode mode, BigInteger flag) {
      BigInteger exact = exact(x, mode == Mode.IN || mode == Mode.THROUGH ? flag : ZERO);
      int bits = this == PACK ? 64 : this == UNPACK ? 32 : x.bits();
      int words = this == MULTIPLY_WIDE || this == MULTIPLY_ADD_WIDE || this == UNPACK ? 2 : 1;
      boolean carries = this == SUBTRACT || name().contains("ADD");
      return List.of(
          word(exact, 0, bits),
          words == 2 ? word(exact, 1, bits) : ZERO,
          carries && setsFlag(mode) ? exact.shiftRight(words * bits).abs() : flag);
    }
  }

  static Stream<Arguments> primitives() {
    return Arrays.stream(Primitive.values())
        .flatMap(primitive -> Stream.of(Arguments.of(primitive, 32), Arguments.of(primitive, 64)));
  }

  @ParameterizedTest
  @MethodSource("primitives")
  void givesTheResultAndTheFlag(Primitive primitive, int bits) {
    List<List<BigInteger>> cases = cases(bits);
    Words operands = new Words();
    cases.forEach(words -> words.forEach(word -> operands.u64(word.longValue())));
    String name = "test_" + primitive.name().toLowerCase(Locale.ROOT) + "_" + bits;

    ByteBuffer results =
        run(
            TestKernels.named("grumpkin/carry", name),
            operands,
            cases.size(),
            Mode.values().length * RESULT_BYTES);

    for (List<BigInteger> words : cases) {
      Operands x = new Operands(bits, words.get(0), words.get(1), words.get(2), words.get(3));
      for (Mode mode : Mode.values()) {
        List<BigInteger> actual =
            Elements.list(3, i -> word(BigInteger.valueOf(results.getLong()), 0, 64));
        // That one's flag has no meaning unless it is asked for.
        int known = primitive == Primitive.MULTIPLY_ADD_WIDE && !setsFlag(mode) ? 2 : 3;
        assertThat(actual.subList(0, known))
            .as(
                () ->
                    "low, high and flag of %s<%s> of a, b, c and flag %s"
                        .formatted(name, mode, hex(words)))
            .isEqualTo(primitive.result(x, mode, words.get(4)).subList(0, known));
      }
    }
  }

  /**
   * Each is a, b, both words of c, and the flag. Each word of c puts a sum at or next to 2^bits.
   */
  private static List<List<BigInteger>> cases(int bits) {
    List<BigInteger> factors =
        Stream.of(
                ZERO,
                ONE,
                TWO,
                ONE.shiftLeft(bits / 2),
                ONE.shiftLeft(bits - 1),
                Seeded.scalar(1, 0))
            .flatMap(value -> Stream.of(word(value, 0, bits), word(value.not(), 0, bits)))
            .toList();
    List<List<BigInteger>> cases = new ArrayList<>();
    for (List<BigInteger> pair : combinations(List.of(factors, factors))) {
      Operands product = new Operands(bits, pair.get(0), pair.get(1), ZERO, ZERO);
      List<BigInteger> low = addends(bits, product.low(), product.high());
      List<BigInteger> high = addends(bits, product.high());
      cases.addAll(
          combinations(
              List.of(pair.subList(0, 1), pair.subList(1, 2), low, high, List.of(ZERO, ONE))));
    }
    return cases;
  }

  private static List<BigInteger> addends(int bits, BigInteger... halves) {
    return Stream.concat(
            Stream.of(ZERO, ONE.negate()),
            Arrays.stream(halves).flatMap(half -> Stream.of(half.not(), half.negate())))
        .map(value -> word(value, 0, bits))
        .distinct()
        .toList();
  }

  private static boolean setsFlag(Mode mode) {
    return mode == Mode.OUT || mode == Mode.THROUGH;
  }

  private static BigInteger word(BigInteger value, int index, int bits) {
    return value.shiftRight(index * bits).and(ONE.shiftLeft(bits).subtract(ONE));
  }
}
