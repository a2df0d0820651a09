package org.shardspark.internal.grumpkin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.grumpkin.Curve.SCALAR_MODULUS;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.grumpkin.testing.Elements;

class MsmShapeTest {
  /** The top bit of the last digit has to be clear, or the digit would be taken for negative. */
  @Property(seed = "1", tries = 500)
  void hasJustEnoughSignedDigits(
      @ForAll @IntRange(min = 1, max = MsmShape.MAX_WINDOW) int window,
      @ForAll @IntRange(min = 1, max = Curve.BITS) int bits) {
    int magnitudeBits = bits == Curve.BITS ? SCALAR_MODULUS.shiftRight(1).bitLength() : bits;

    assertThat(shape(window, bits, 1).windows(window) * window)
        .isBetween(magnitudeBits + 1, magnitudeBits + window);
  }

  /** ICICLE's shift is c·⌈⌈254 / c⌉ / f⌉. */
  @ParameterizedTest
  @CsvSource({"16,1,256", "16,2,128", "16,3,96", "13,8,39", "1,4,64", "22,12,22", "22,100,22"})
  void shiftsBlocksAsIcicleDoesWhateverTheScalars(int window, int blocks, int shift) {
    for (int bits : new int[] {1, 64, Curve.BITS}) {
      assertThat(shape(window, bits, blocks).blockShift(window)).isEqualTo(shift);
    }
  }

  @Property(seed = "2", tries = 200)
  void readsPrecomputedBasesWithTheWindowThatTheyWereMadeFor(
      @ForAll @IntRange(min = 2, max = 32) int blocks,
      @ForAll @IntRange(min = 1, max = Curve.BITS) int bits,
      @ForAll @IntRange(max = 30) int logBases) {
    long bases = 1L << logBases;

    assertThat(shape(0, bits, blocks).windowFor(1, bases))
        .isEqualTo(shape(0, Curve.BITS, blocks).precomputedWindow(bases));
  }

  /** Bases that were precomputed and stored are read with these. */
  @ParameterizedTest
  @CsvSource({"0,2,1", "1000,2,8", "1048576,2,16", "1048576,8,17", "16777216,4,20"})
  void keepsItsAutomaticWindowsForPrecomputedBases(long bases, int blocks, int window) {
    assertThat(shape(0, Curve.BITS, blocks).precomputedWindow(bases)).isEqualTo(window);
  }

  @Test
  void keepsAChosenWindow() {
    assertThat(shape(5, Curve.BITS, 1).windowFor(1 << 24, 1 << 24)).isEqualTo(5);
    assertThat(shape(5, Curve.BITS, 4).precomputedWindow(1 << 24)).isEqualTo(5);
  }

  @Test
  void widensItsOwnWindowWithTheTermsUpToTheLimit() {
    assertThat(Elements.list(41, log -> MsmShape.PLAIN.windowFor((1L << log) - 1, 0)))
        .isSorted()
        .startsWith(1)
        .endsWith(MsmShape.MAX_WINDOW);
  }

  @Test
  void takesShortScalarsInOneWindow() {
    assertThat(shape(0, 8, 1).windowFor(1 << 20, 1 << 20)).isEqualTo(9);
  }

  private static MsmShape shape(int window, int bits, int blocks) {
    return new MsmShape(window, bits, blocks, CANONICAL, CANONICAL);
  }
}
