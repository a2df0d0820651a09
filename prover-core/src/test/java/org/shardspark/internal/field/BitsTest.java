package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BitsTest {
  @ParameterizedTest
  @CsvSource({"0, 0", "1, 0", "2, 1", "3, 2", "1024, 10", "1025, 11", "4294967297, 33"})
  void roundsLogarithmsUp(long value, int log) {
    assertThat(Bits.logCeiling(value)).isEqualTo(log);
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 0", "1, 1, 1", "1, 4, 8", "6, 3, 3", "3, 24, 12582912"})
  void reversesLowBits(int index, int bits, int reversed) {
    assertThat(Bits.reverse(index, bits)).isEqualTo(reversed);
  }

  @Test
  void roundsUpWithoutOverflow() {
    assertThat(Bits.shiftCeiling(Integer.MAX_VALUE, 1)).isEqualTo(1 << 30);
    assertThat(Bits.roundUp(Integer.MAX_VALUE, 1 << 21)).isEqualTo(1L << 31);
  }
}
