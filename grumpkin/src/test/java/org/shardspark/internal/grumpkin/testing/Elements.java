package org.shardspark.internal.grumpkin.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.grumpkin.Curve.BASE_MODULUS;
import static org.shardspark.internal.grumpkin.Curve.SCALAR_MODULUS;
import static org.shardspark.internal.grumpkin.Element.FIELD_BYTES;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.Point;

/** Lists of Grumpkin's field elements, in the order of a buffer. */
public final class Elements {
  /** 2^256 − 1, which is in neither field. */
  public static final BigInteger ALL_ONES = ONE.shiftLeft(256).subtract(ONE);

  private Elements() {}

  public static byte[] bytes(List<BigInteger> values) {
    ByteBuffer buffer = ByteBuffer.allocate(values.size() * FIELD_BYTES);
    for (int i = 0; i < values.size(); i++) {
      FieldBytes.write(buffer, i, values.get(i));
    }
    return buffer.array();
  }

  public static List<BigInteger> of(ByteBuffer buffer) {
    return list(buffer.capacity() / FIELD_BYTES, i -> FieldBytes.read(buffer, i));
  }

  public static List<BigInteger> affine(List<Point> points) {
    return points.stream().flatMap(point -> Stream.of(point.x(), point.y())).toList();
  }

  /** (x·z, y·z, z), or (0, z, 0) for infinity. */
  public static List<BigInteger> projective(Point point, BigInteger z) {
    return point.isInfinity()
        ? List.of(ZERO, z, ZERO)
        : Stream.of(point.x(), point.y(), ONE).map(c -> c.multiply(z).mod(BASE_MODULUS)).toList();
  }

  /** As an MSM gives them. */
  public static List<BigInteger> projective(List<Point> points) {
    return points.stream().flatMap(point -> projective(point, ONE).stream()).toList();
  }

  public static BigInteger modulus(Element element) {
    return element == SCALAR ? SCALAR_MODULUS : BASE_MODULUS;
  }

  public static List<BigInteger> in(Form form, Element element, List<BigInteger> canonical) {
    return form == CANONICAL
        ? canonical
        : canonical.stream().map(value -> value.shiftLeft(256).mod(modulus(element))).toList();
  }

  /** Values whose sums and products carry the furthest, or land next to the modulus. */
  public static List<BigInteger> extremes(BigInteger modulus) {
    BigInteger r = ONE.shiftLeft(256);
    Stream<BigInteger> boundaries =
        IntStream.of(32, 52, 64, 128, 192, 224, 253)
            .mapToObj(ONE::shiftLeft)
            .flatMap(power -> Stream.of(power, power.subtract(ONE)));
    Stream<BigInteger> special =
        Stream.of(ZERO, ONE, TWO, modulus.shiftRight(1), r.mod(modulus), r.modInverse(modulus));
    return Stream.concat(special, boundaries)
        .flatMap(value -> Stream.of(value, value.negate().mod(modulus)))
        .distinct()
        .toList();
  }

  public static BigInteger random(Random random, BigInteger modulus) {
    return new BigInteger(320, random).mod(modulus);
  }

  /** One in four is an extreme. */
  public static List<BigInteger> samples(int count, BigInteger modulus, long seed) {
    Random random = new Random(seed);
    List<BigInteger> extremes = extremes(modulus);
    return list(
        count,
        i ->
            random.nextInt(4) == 0
                ? extremes.get(random.nextInt(extremes.size()))
                : random(random, modulus));
  }

  public static <T> List<T> list(int count, IntFunction<T> element) {
    return IntStream.range(0, count).mapToObj(element).toList();
  }

  public static <T> List<T> cycled(List<T> values, int count) {
    return list(count, i -> values.get(i % values.size()));
  }

  /** A failure shows only the first difference, and how many there are. */
  public static void assertSame(String what, List<BigInteger> actual, List<BigInteger> expected) {
    assertThat(actual.size()).as("%s: field elements", what).isEqualTo(expected.size());
    int[] wrong =
        IntStream.range(0, actual.size())
            .filter(i -> !actual.get(i).equals(expected.get(i)))
            .toArray();
    if (wrong.length > 0) {
      assertThat(actual.get(wrong[0]).toString(16))
          .as(
              "%s: field element %d, the first of %d wrong in %d",
              what, wrong[0], wrong.length, actual.size())
          .isEqualTo(expected.get(wrong[0]).toString(16));
    }
  }
}
