package org.shardspark.internal.grumpkin.cpu;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.PROJECTIVE;
import static org.shardspark.internal.grumpkin.Element.SCALAR;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.grumpkin.Engine;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.grumpkin.Point;
import org.shardspark.internal.grumpkin.testing.EngineConformance;

class CpuEngineTest extends EngineConformance {
  @Override
  protected Engine openEngine() {
    return new CpuEngine(3);
  }

  @Override
  protected int manyTerms() {
    return 1201;
  }

  /** A thread takes no more than 2^18 terms at a time. */
  @Test
  void oneThreadSumsALongMsmInParts() {
    try (Engine alone = new CpuEngine(1)) {
      int terms = (1 << 18) + 1;
      ByteBuffer scalars = ByteBuffer.allocate(terms * SCALAR.bytes());
      ByteBuffer bases = ByteBuffer.allocate(terms * AFFINE.bytes());
      ByteBuffer sum = ByteBuffer.allocate(PROJECTIVE.bytes());
      int[] used = {0, terms / 2 - 1, terms / 2, terms - 1};
      for (int k = 0; k < used.length; k++) {
        FieldBytes.write(scalars, used[k], ONE.shiftLeft(k));
        Point.GENERATOR.writeAffine(bases, used[k]);
      }

      alone.msm(
          shape(0, used.length, 1, CANONICAL),
          new Memory.Host(scalars),
          new Memory.Host(bases),
          new Memory.Host(sum));

      assertThat(Point.readProjective(sum, 0))
          .isEqualTo(Point.GENERATOR.times(BigInteger.valueOf(15)));
    }
  }

  @Test
  void refusesTheMemoryOfACard() {
    Memory card = new Memory.Device(1 << 20, SCALAR.bytes());

    assertThatThrownBy(() -> engine().reverseBits(card, card))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("GPU's memory");
  }

  @Test
  void refusesAnAllocationThatNoBufferHolds() {
    assertThatThrownBy(() -> engine().allocate(1L << 31))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("2 GiB");
  }
}
