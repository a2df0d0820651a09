package org.shardspark.internal.grumpkin.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.field.wide.Form.MONTGOMERY;
import static org.shardspark.internal.grumpkin.Curve.SCALAR_MODULUS;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.Seeded;

/** An engine's memory, and its operations on field elements. */
abstract class VectorConformance extends EngineFixture {
  @ParameterizedTest
  @EnumSource
  void copiesBetweenAnyPlaces(Place from) {
    for (Place to : Place.values()) {
      for (int count : new int[] {0, 1, 33}) {
        List<BigInteger> values = scalars(count, 1);
        Memory target = output(to, SCALAR, count);
        engine().copy(input(from, values), target);
        assertHolds(target, values, from, to, count);
      }
    }
  }

  @Test
  void anAllocationTakesRoomUntilItIsClosed() {
    long before = engine().room();
    engine().allocate(0).close();
    Engine.Allocation allocation = engine().allocate(1 << 20);

    assertThat(allocation.memory().bytes()).isEqualTo(1 << 20);
    assertThat(engine().room()).isPositive().isLessThanOrEqualTo(before);
    allocation.close();
    allocation.close();
    engine().finish();
    assertThat(engine().room()).isEqualTo(before);
  }

  @Test
  void ignoresTheStateOfAHostBufferAndLeavesIt() {
    List<BigInteger> values = scalars(5, 1);
    ByteBuffer from =
        ByteBuffer.wrap(Elements.bytes(values)).asReadOnlyBuffer().position(7).limit(9);
    ByteBuffer to = ByteBuffer.allocateDirect(from.capacity()).position(3).limit(40);

    engine().convert(SCALAR, MONTGOMERY, new Memory.Host(from), new Memory.Host(to));

    assertHolds(new Memory.Host(to), Elements.in(MONTGOMERY, SCALAR, values), "converted");
    assertThat(List.of(from.position(), from.limit(), to.position(), to.limit()))
        .containsExactly(7, 9, 3, 40);
    assertThat(to.order()).isEqualTo(ByteOrder.BIG_ENDIAN);
  }

  @ParameterizedTest
  @EnumSource
  void combinesEveryPairOfExtremes(Engine.Operation operation) {
    List<BigInteger> extremes = Elements.extremes(SCALAR_MODULUS);
    int count = extremes.size() * extremes.size();
    List<BigInteger> a = Elements.list(count, i -> extremes.get(i / extremes.size()));
    List<BigInteger> b = Elements.cycled(extremes, count);
    Memory result = output(Place.ENGINE, SCALAR, count);

    engine().combine(operation, input(Place.ENGINE, a), input(Place.HEAP, b), result);

    assertHolds(result, combined(operation, a, b), operation);
  }

  @ParameterizedTest
  @EnumSource
  void combinesIntoAnotherVectorOrEitherInput(Place place) {
    for (int count : COUNTS) {
      List<BigInteger> a = scalars(count, 1);
      List<BigInteger> b = scalars(count, 2);
      for (Engine.Operation operation : Engine.Operation.values()) {
        List<BigInteger> expected = combined(operation, a, b);
        for (int target = 0; target < 3; target++) {
          Memory[] buffers = {input(place, a), input(place, b), output(place, SCALAR, count)};
          engine().combine(operation, buffers[0], buffers[1], buffers[target]);
          assertHolds(buffers[target], expected, operation, place, count, "into " + target);
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void convertsBothWaysAndInPlace(Element element) {
    for (int count : COUNTS) {
      List<BigInteger> canonical =
          Elements.samples(count * element.coordinates(), Elements.modulus(element), 1);
      List<BigInteger> montgomery = Elements.in(MONTGOMERY, element, canonical);
      for (Place place : Place.values()) {
        Memory converted = output(place, element, count);
        engine().convert(element, MONTGOMERY, input(place, canonical), converted);
        assertHolds(converted, montgomery, element, place, count, MONTGOMERY);
        engine().convert(element, CANONICAL, converted, converted);
        assertHolds(converted, canonical, element, place, count, CANONICAL);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"0,0", "0,5", "5,0", "1,1", "1,37", "37,1", "2,3", "32,32", "33,131", "131,33"})
  void transposes(int rows, int columns) {
    List<BigInteger> cells = scalars(rows * columns, 1);
    List<BigInteger> expected = new ArrayList<>();
    for (int column = 0; column < columns; column++) {
      for (int row = 0; row < rows; row++) {
        expected.add(cells.get(row * columns + column));
      }
    }
    for (Place place : Place.values()) {
      Memory result = output(place, SCALAR, cells.size());
      engine().transpose(input(place, cells), rows, columns, result);
      assertHolds(result, expected, place, rows + " rows", columns + " columns");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 8, 128, 256, 8192})
  void reversesBitsAndBackInPlace(int count) {
    List<BigInteger> values = scalars(count, 1);
    List<BigInteger> expected =
        Elements.list(
            count,
            i ->
                values.get(
                    (int) ((Integer.toUnsignedLong(Integer.reverse(i)) * count) >> Integer.SIZE)));
    for (Place place : Place.values()) {
      Memory result = output(place, SCALAR, count);
      engine().reverseBits(input(place, values), result);
      assertHolds(result, expected, place, count);
      engine().reverseBits(result, result);
      assertHolds(result, values, place, count, "in place");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, (1L << 32) - 2, (1L << Seeded.LOG_LENGTH) - 4099})
  void generatesTheSeededScalars(long first) {
    for (int count : COUNTS) {
      List<BigInteger> expected = Elements.list(count, i -> Seeded.scalar(-count, first + i));
      for (Place place : Place.values()) {
        Memory result = output(place, SCALAR, count);
        engine().generate(SCALAR, -count, first, result);
        assertHolds(result, expected, place, count, "from " + first);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void findsTheFirstScalarPastTheModulus(Place place) {
    for (Form form : Form.values()) {
      List<BigInteger> values = new ArrayList<>(scalars(9001, 1));
      assertThat(engine().firstInvalid(SCALAR, form, Curve.BITS, input(place, List.of())))
          .as("none, %s, %s", form, place)
          .isEmpty();
      assertThat(engine().firstInvalid(SCALAR, form, Curve.BITS, input(place, values)))
          .as("valid, %s, %s", form, place)
          .isEmpty();
      int index = values.size() - 1;
      for (BigInteger invalid :
          List.of(SCALAR_MODULUS, Elements.ALL_ONES, SCALAR_MODULUS.add(ONE), ONE.shiftLeft(255))) {
        values.set(index, invalid);
        assertThat(engine().firstInvalid(SCALAR, form, Curve.BITS, input(place, values)))
            .as("%x, %s, %s", invalid, form, place)
            .hasValue(index);
        index /= 70;
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 31, 32, 33, 64, 128, 253})
  void findsAScalarOfTooManyBits(int bits) {
    BigInteger bound = ONE.shiftLeft(bits);
    List<BigInteger> values = List.of(ZERO, bound.subtract(ONE), ONE, bound, bound);
    for (Form form : Form.values()) {
      Memory scalars = input(Place.ENGINE, Elements.in(form, SCALAR, values));
      assertThat(engine().firstInvalid(SCALAR, form, bits, scalars))
          .as("%d bits, %s", bits, form)
          .hasValue(3);
    }
  }

  static List<BigInteger> scalars(int count, long seed) {
    return Elements.samples(count, SCALAR_MODULUS, seed);
  }

  private static List<BigInteger> combined(
      Engine.Operation operation, List<BigInteger> a, List<BigInteger> b) {
    BinaryOperator<BigInteger> plain =
        switch (operation) {
          case ADD -> BigInteger::add;
          case SUBTRACT -> BigInteger::subtract;
          case MULTIPLY -> BigInteger::multiply;
        };
    return Elements.list(a.size(), i -> plain.apply(a.get(i), b.get(i)).mod(SCALAR_MODULUS));
  }
}
