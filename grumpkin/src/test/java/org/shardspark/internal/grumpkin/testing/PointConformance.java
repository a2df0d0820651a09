package org.shardspark.internal.grumpkin.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.grumpkin.Curve.BASE_MODULUS;
import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.PROJECTIVE;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;
import org.shardspark.internal.grumpkin.Point;
import org.shardspark.internal.grumpkin.Seeded;

/** An engine's operations on vectors of points. */
abstract class PointConformance extends VectorConformance {
  /** A cube root of 1, which takes a point to another with the same y. */
  private static final BigInteger CUBE_ROOT =
      BigInteger.valueOf(5).modPow(BASE_MODULUS.divide(BigInteger.valueOf(3)), BASE_MODULUS);

  @ParameterizedTest
  @CsvSource({"0,0", "1,0", "2,1", "33,4294967295", "128,7", "515,1099511627261"})
  void generatesTheSeededPoints(int count, long first) {
    Point step = PlainCurve.generatorTimes(Seeded.scalar(count, 1));
    List<Point> points =
        Stream.iterate(PlainCurve.generatorTimes(Seeded.logarithm(count, first)), step::plus)
            .limit(count)
            .toList();
    List<BigInteger> twins =
        points.stream().flatMap(point -> Elements.projective(point, point.y()).stream()).toList();
    for (Place place : Place.values()) {
      Memory affine = output(place, AFFINE, count);
      Memory projective = output(place, PROJECTIVE, count);
      engine().generate(AFFINE, count, first, affine);
      engine().generate(PROJECTIVE, count, first, projective);
      assertHolds(affine, Elements.affine(points), AFFINE, place, count, "from " + first);
      assertHolds(projective, twins, PROJECTIVE, place, count, "from " + first);
    }
  }

  @ParameterizedTest
  @EnumSource
  void makesPointsAffine(Place place) {
    for (int count : COUNTS) {
      List<Point> points = points(count);
      Memory affine = output(place, AFFINE, count);
      engine().toAffine(input(place, scaled(points, 1)), affine);
      assertHolds(affine, Elements.affine(points), place, count);
    }
  }

  @Test
  void anInvalidPointLeavesItsNeighboursAffineFormsRight() {
    List<Point> points = points(9);
    for (BigInteger z : List.of(ZERO, BASE_MODULUS, BASE_MODULUS.shiftLeft(2), Elements.ALL_ONES)) {
      List<BigInteger> coordinates = new ArrayList<>(List.of(Elements.ALL_ONES, ZERO, z));
      coordinates.addAll(scaled(points, 1));
      Memory affine = output(Place.ENGINE, AFFINE, 1 + points.size());
      engine().toAffine(input(Place.ENGINE, coordinates), affine);
      assertHolds(
          affine.slice(AFFINE.bytes(), affine.bytes() - AFFINE.bytes()),
          Elements.affine(points),
          "Z = " + z);
    }
  }

  @ParameterizedTest
  @EnumSource
  void tellsEqualPointsWhateverTheirScale(Place place) {
    Point p = Point.GENERATOR;
    List<Point> kinds =
        List.of(p, p.negate(), new Point(CUBE_ROOT, p.y()), p.plus(p), Point.INFINITY);
    for (int count : COUNTS) {
      List<Point> a = Elements.cycled(kinds, count);
      List<Point> b = Elements.list(count, i -> kinds.get(i / kinds.size() % kinds.size()));
      byte[] expected = new byte[count];
      IntStream.range(0, count)
          .forEach(i -> expected[i] = (byte) (a.get(i).equals(b.get(i)) ? 1 : 0));
      Memory results = output(place, count);
      engine().equal(input(place, scaled(a, 1)), input(place, scaled(b, 2)), results);
      assertThat(Arrays.mismatch(bytes(results), expected))
          .as("the first wrong pair of %d, %s", count, place)
          .isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "AFFINE,CANONICAL,ENGINE",
    "AFFINE,MONTGOMERY,HEAP",
    "PROJECTIVE,CANONICAL,DIRECT",
    "PROJECTIVE,MONTGOMERY,ENGINE"
  })
  void findsTheFirstInvalidPoint(Element element, Form form, Place place) {
    List<Point> points = points(4099);
    List<BigInteger> valid =
        Elements.in(form, element, element == AFFINE ? Elements.affine(points) : scaled(points, 1));
    Memory memory = input(place, valid);
    assertThat(engine().firstInvalid(element, form, 1, memory.slice(0, 0)))
        .as("none, %s, %s", element, form)
        .isEmpty();
    assertThat(engine().firstInvalid(element, form, 1, memory))
        .as("valid, %s, %s", element, form)
        .isEmpty();

    List<List<BigInteger>> invalid = invalidPoints(valid.subList(0, element.coordinates()));
    for (int i = 0; i < invalid.size(); i++) {
      long index = (points.size() - 1L) * (invalid.size() - 1 - i) / (invalid.size() - 1);
      engine()
          .copy(
              host(Elements.bytes(invalid.get(i))),
              memory.slice(index * element.bytes(), element.bytes()));
      assertThat(engine().firstInvalid(element, form, Curve.BITS, memory))
          .as("%s, %s, %s", element, form, invalid.get(i))
          .hasValue(index);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0,2,0,CANONICAL,ENGINE",
    "1,1,0,CANONICAL,HEAP",
    "3,3,1,MONTGOMERY,DIRECT",
    "5,13,22,CANONICAL,HEAP",
    "259,2,0,CANONICAL,ENGINE",
    "129,4,13,MONTGOMERY,ENGINE"
  })
  void precomputesEachBlock(int count, int blocks, int window, Form form, Place place) {
    MsmShape shape = new MsmShape(window, Curve.BITS, blocks, CANONICAL, form);
    int shift = shape.blockShift(shape.precomputedWindow(count));
    List<BigInteger> expected = new ArrayList<>();
    for (int block = 0; block < blocks; block++) {
      BigInteger factor = ONE.shiftLeft(block * shift);
      List<Point> kinds =
          Stream.of(ONE, ZERO, Seeded.scalar(1, 0))
              .map(log -> PlainCurve.generatorTimes(log.multiply(factor)))
              .toList();
      expected.addAll(Elements.in(form, AFFINE, Elements.affine(Elements.cycled(kinds, count))));
    }
    Memory result = output(place, AFFINE, count * blocks);

    engine().precompute(shape, input(place, expected.subList(0, 2 * count)), result);

    assertHolds(result, expected, shape, place, count);
  }

  /** Every seventh is infinity. */
  private static List<Point> points(int count) {
    List<PlainCurve.Known> known = PlainCurve.points(count);
    return Elements.list(count, i -> i % 7 == 3 ? Point.INFINITY : known.get(i).point());
  }

  private static List<BigInteger> scaled(List<Point> points, long seed) {
    List<BigInteger> scales = Elements.samples(points.size(), BASE_MODULUS, seed);
    return IntStream.range(0, points.size())
        .mapToObj(i -> Elements.projective(points.get(i), scales.get(i).max(ONE)))
        .flatMap(List::stream)
        .toList();
  }

  /** A finite point with each coordinate spoiled in each way, and false infinities. */
  private static List<List<BigInteger>> invalidPoints(List<BigInteger> point) {
    List<List<BigInteger>> invalid = new ArrayList<>();
    for (int k = 0; k < point.size(); k++) {
      for (BigInteger value :
          List.of(
              point.get(k).flipBit(0), point.get(k).add(BASE_MODULUS), ZERO, Elements.ALL_ONES)) {
        List<BigInteger> spoiled = new ArrayList<>(point);
        spoiled.set(k, value);
        invalid.add(spoiled);
      }
    }
    invalid.addAll(
        point.size() == 2
            ? List.of(List.of(BASE_MODULUS, ZERO), List.of(ZERO, BASE_MODULUS))
            : List.of(
                List.of(ZERO, ZERO, ZERO),
                List.of(ZERO, ZERO, ONE),
                List.of(ZERO, ONE, BASE_MODULUS)));
    return invalid;
  }
}
