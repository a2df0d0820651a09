package org.shardspark.internal.grumpkin.testing;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.field.wide.Form.MONTGOMERY;
import static org.shardspark.internal.grumpkin.Curve.BASE_MODULUS;
import static org.shardspark.internal.grumpkin.Curve.SCALAR_MODULUS;
import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.PROJECTIVE;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.MsmShape;

/**
 * What every {@link Engine} must do. An engine's test extends this class and implements {@code
 * openEngine}. This class has the MSMs, and its superclasses the other operations.
 */
public abstract class EngineConformance extends PoseidonConformance {
  /** The length of the longest MSMs. */
  protected abstract int manyTerms();

  static Stream<Terms> edgeCases() {
    return Terms.edgeCases();
  }

  static IntStream windows() {
    return IntStream.rangeClosed(1, MsmShape.MAX_WINDOW);
  }

  @ParameterizedTest
  @MethodSource("org.shardspark.internal.grumpkin.testing.ArkVectors#all")
  void sumsAsArkworksDoes(ArkVectors.Vector vector) {
    Memory sum = output(Place.HEAP, PROJECTIVE, 1);

    engine().msm(MsmShape.PLAIN, host(vector.scalarBytes()), host(vector.pointBytes()), sum);

    assertHolds(sum, Elements.projective(List.of(vector.sum())), vector);
  }

  @ParameterizedTest
  @MethodSource("edgeCases")
  void sumsEdgeCases(Terms terms) {
    assertSums(terms, 1, MsmShape.PLAIN, shape(8, Curve.BITS, 1, MONTGOMERY));
  }

  @ParameterizedTest
  @MethodSource("windows")
  void takesEveryWindow(int window) {
    assertSums(
        Terms.atDigitBoundaries(window, Curve.BITS), 1, shape(window, Curve.BITS, 1, CANONICAL));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 8, 9, 32, 33, 64, 128, 252, 253})
  void takesShortScalars(int bits) {
    assertSums(
        Terms.atDigitBoundaries(8, bits),
        1,
        shape(0, bits, 1, CANONICAL),
        shape(1, bits, 1, CANONICAL),
        shape(8, bits, 1, MONTGOMERY));
  }

  @ParameterizedTest
  @CsvSource({"CANONICAL,MONTGOMERY", "MONTGOMERY,CANONICAL"})
  void takesEachInputInItsOwnForm(Form scalars, Form bases) {
    assertSums(Terms.sampled(33, 33), 1, new MsmShape(0, Curve.BITS, 1, scalars, bases));
  }

  @ParameterizedTest
  @CsvSource({
    "2,0,254",
    "3,0,254",
    "2,1,254",
    "7,5,254",
    "8,13,254",
    "16,16,254",
    "20,16,254",
    "12,22,254",
    "4,0,1",
    "4,8,63",
    "4,8,64",
    "3,7,253"
  })
  void takesPrecomputedBases(int blocks, int window, int bits) {
    assertSums(
        Terms.atDigitBoundaries(Math.max(1, window), bits),
        1,
        shape(window, bits, blocks, blocks % 2 == 0 ? CANONICAL : MONTGOMERY));
  }

  @ParameterizedTest
  @CsvSource({
    "3,0,true",
    "2,1,true",
    "2,1,false",
    "5,7,true",
    "5,7,false",
    "2,67,true",
    "2,67,false"
  })
  void sumsBatches(int msms, int terms, boolean shared) {
    assertSums(
        Terms.sampled(msms * terms, shared ? terms : msms * terms),
        msms,
        MsmShape.PLAIN,
        shape(11, Curve.BITS, 1, MONTGOMERY),
        shape(0, Curve.BITS, 3, CANONICAL));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sumsALongBatchOfShortMsms(boolean shared) {
    new SeededMsm(shape(0, 12, 1, CANONICAL), Spread.RANDOM, 3, 259, shared).check(engine());
  }

  @ParameterizedTest
  @EnumSource
  void takesEachBufferFromAnyPlace(Place scalars) {
    Terms terms = Terms.sampled(3, 3);
    List<BigInteger> expected = Elements.projective(terms.sums(1));
    for (Place bases : Place.values()) {
      for (Place results : Place.values()) {
        Memory sum = output(results, PROJECTIVE, 1);
        engine()
            .msm(
                MsmShape.PLAIN,
                input(scalars, terms.scalars()),
                input(bases, Elements.affine(terms.points())),
                sum);
        assertHolds(sum, expected, scalars, bases, results);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"254,CANONICAL", "254,MONTGOMERY", "10,CANONICAL"})
  void invalidTermsLeaveTheNextMsmRight(int bits, Form form) {
    Terms valid = Terms.atDigitBoundaries(5, bits);
    List<BigInteger> junk =
        List.of(Elements.ALL_ONES, BASE_MODULUS, SCALAR_MODULUS, ZERO, ONE.shiftLeft(255));
    List<BigInteger> scalars = new ArrayList<>(Elements.cycled(junk, valid.scalars().size()));
    List<BigInteger> bases = new ArrayList<>(Elements.cycled(junk, 2 * valid.scalars().size()));
    scalars.addAll(Elements.in(form, SCALAR, valid.scalars()));
    bases.addAll(Elements.in(form, AFFINE, Elements.affine(valid.points())));
    Memory sums = output(Place.ENGINE, PROJECTIVE, 2);

    engine()
        .msm(
            shape(5, bits, 1, form),
            input(Place.ENGINE, scalars),
            input(Place.ENGINE, bases),
            sums);

    assertHolds(
        sums.slice(PROJECTIVE.bytes(), PROJECTIVE.bytes()),
        Elements.projective(valid.sums(1)),
        bits,
        form);
  }

  @ParameterizedTest
  @EnumSource
  void sumsManyTermsOfAnySpread(Spread spread) {
    new SeededMsm(MsmShape.PLAIN, spread, manyTerms()).check(engine());
  }

  @ParameterizedTest
  @CsvSource({"0,254,1,MONTGOMERY", "0,254,4,MONTGOMERY", "2,16,1,CANONICAL", "0,64,1,CANONICAL"})
  void sumsManyTermsOfOtherShapes(int window, int bits, int blocks, Form form) {
    new SeededMsm(shape(window, bits, blocks, form), Spread.RANDOM, manyTerms()).check(engine());
  }

  protected static MsmShape shape(int window, int bits, int blocks, Form form) {
    return new MsmShape(window, bits, blocks, form, form);
  }

  private void assertSums(Terms terms, int msms, MsmShape... shapes) {
    List<BigInteger> expected = Elements.projective(terms.sums(msms));
    for (MsmShape shape : shapes) {
      Memory scalars = input(Place.ENGINE, Elements.in(shape.scalars(), SCALAR, terms.scalars()));
      Memory bases =
          input(Place.ENGINE, Elements.in(shape.bases(), AFFINE, Elements.affine(terms.points())));
      Memory sums = output(Place.ENGINE, PROJECTIVE, msms);
      engine().msm(shape, scalars, shape.precomputed() > 1 ? blocks(shape, bases) : bases, sums);
      assertHolds(sums, expected, terms, msms + " MSMs", shape);
    }
  }

  private Memory blocks(MsmShape shape, Memory bases) {
    Memory blocks = output(Place.ENGINE, Math.toIntExact(bases.bytes() * shape.precomputed()));
    engine().precompute(shape, bases, blocks);
    return blocks;
  }
}
