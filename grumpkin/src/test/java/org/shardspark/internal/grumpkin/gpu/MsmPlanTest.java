package org.shardspark.internal.grumpkin.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.wide.Form.CANONICAL;
import static org.shardspark.internal.field.wide.Form.MONTGOMERY;
import static org.shardspark.internal.grumpkin.Element.AFFINE;
import static org.shardspark.internal.grumpkin.Element.SCALAR;
import static org.shardspark.internal.grumpkin.gpu.Pairing.WHEN_LARGE;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.MsmShape;

class MsmPlanTest {
  private static final long MIB = 1 << 20;

  @Property(seed = "1", tries = 500)
  void piecesFitTheRoomAndTheKernelsIndices(@ForAll long seed) {
    Random random = new Random(seed);
    int blocks = random.nextBoolean() ? 1 : 1 + random.nextInt(16);
    Form form = random.nextBoolean() ? CANONICAL : MONTGOMERY;
    int window = random.nextBoolean() ? 0 : 1 + random.nextInt(MsmShape.MAX_WINDOW);
    int bits = random.nextBoolean() ? Curve.BITS : 1 + random.nextInt(Curve.BITS);
    MsmShape shape = new MsmShape(window, bits, blocks, form, form);
    int logMsms = random.nextInt(20);
    int msms = 1 + random.nextInt(1 << logMsms);
    long terms = random.nextInt(1 << random.nextInt(28 - logMsms));
    long bases = (random.nextBoolean() ? 1 : msms) * terms * blocks;
    long room = (16 * MIB) << random.nextInt(14);

    MsmPlan plan = MsmPlan.of(shape, WHEN_LARGE, msms, msms * terms, bases, room);

    assertThat(plan)
        .matches(
            p -> p.scratchBytes() <= room || (p.pieceMsms() == 1 && p.pieceTerms() <= 1024),
            "fitting, or the least")
        .matches(p -> p.pieceMsms() == 1 || p.pieceTerms() >= terms, "whole MSMs, or part of one");
    assertThat(plan.pieceMsms()).isBetween(1, msms);
    assertThat((long) plan.pieceTerms()).isBetween(1L, Math.max(1, terms));
    assertThat(List.of(plan.entries(), plan.buckets())).allMatch(count -> count < 1L << 31);
    assertThat(blocks * plan.sets()).isGreaterThanOrEqualTo(plan.windows());
    assertThat(plan.runs() % Call.THREADS).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1,16777216", "64,65536"})
  void takesAllAtOnceWhereThereIsRoom(int msms, int terms) {
    MsmPlan plan =
        MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, msms, (long) msms * terms, terms, 40_000 * MIB);

    assertThat(List.of(plan.pieceMsms(), plan.pieceTerms())).containsExactly(msms, terms);
  }

  @Test
  void addsPairsOnlyInLargePiecesOfOneMsm() {
    int terms = 1 << 22;
    MsmPlan large = MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, 2, 2L * terms, terms, 40_000 * MIB);
    MsmPlan cramped = MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, 1, terms, terms, 1500 * MIB);
    MsmPlan many = MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, 64, terms, terms / 64, 40_000 * MIB);

    assertThat(large.rounds()).isPositive();
    assertThat(large.pieceMsms()).isOne();
    assertThat(List.of(cramped.rounds(), many.rounds())).containsOnly(0);
    assertThat(cramped.pieceTerms()).isEqualTo(terms);
  }

  @Test
  void narrowsItsWindowWhereItAddsPairs() {
    int terms = 1 << 24;
    MsmPlan paired = MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, 1, terms, terms, 40_000 * MIB);
    MsmPlan unpaired = MsmPlan.of(MsmShape.PLAIN, Pairing.NEVER, 1, terms, terms, 40_000 * MIB);

    assertThat(List.of(paired.window(), paired.rounds())).containsExactly(17, 3);
    assertThat(List.of(unpaired.window(), unpaired.rounds())).containsExactly(20, 0);
  }

  @Test
  void cutsABatchBetweenMsmsBeforeItCutsOne() {
    MsmPlan plan = MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, 37, 37 * 20_011, 20_011, 200 * MIB);

    assertThat(plan.pieceMsms()).isBetween(2, 36);
    assertThat(plan.pieceTerms()).isEqualTo(20_011);
  }

  /** What {@code Engine.room} promises, for the smallest budget and up. */
  @ParameterizedTest
  @ValueSource(longs = {248, 760, 8000, 80_000})
  void fitsAThirdOfTheRoomWhenItsBuffersFillTheRest(long roomMib) {
    long third = roomMib * MIB / 3;
    for (int blocks : new int[] {1, 2, 4, 16}) {
      long terms = 2 * third / (SCALAR.bytes() + (long) blocks * AFFINE.bytes());
      MsmShape shape = new MsmShape(0, Curve.BITS, blocks, CANONICAL, CANONICAL);

      assertThat(MsmPlan.of(shape, WHEN_LARGE, 1, terms, terms * blocks, third).scratchBytes())
          .as("%d blocks", blocks)
          .isLessThanOrEqualTo(third);
    }
  }

  @Test
  void refusesMoreBasesThanAnEntryCanName() {
    assertThatThrownBy(
            () -> MsmPlan.of(MsmShape.PLAIN, WHEN_LARGE, 1, 1L << 31, 1L << 31, Long.MAX_VALUE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("2^31");
  }
}
