package org.shardspark.internal.sp1.prover;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.testing.machines.Example;

/** That a proof fits in its estimate is for each back end's arena to show. */
class MemoryEstimateTest {
  private static final long GIB = 1L << 30;
  private static final ShardShape SMALL = Example.batch().shape(0);

  @Test
  void aLeanProofHasItsCellsAndOneCosetOfThemButNoCodeword() {
    for (ShardShape shape : List.of(SMALL, core(1 << 16), core(1 << 21))) {
      Footprint footprint = MemoryEstimate.ofShard(shape);
      long cells = Integer.BYTES * shape.main().paddedCells();
      long codeword = cells << shape.parameters().logBlowup();

      assertThat(footprint.leanBytes()).isBetween(2 * cells, footprint.bytes() - codeword);
    }
  }

  @Test
  void growsLinearlyWithTheRows() {
    long one = MemoryEstimate.ofShard(core(1 << 20)).bytes();
    long two = MemoryEstimate.ofShard(core(2 << 20)).bytes();
    long three = MemoryEstimate.ofShard(core(3 << 20)).bytes();

    assertThat((double) (three - two) / (two - one)).isBetween(0.95, 1.05);
  }

  @Test
  void aFullCoreShardAndItsKeyFitInEightGibibytesWhenLean() {
    ShardShape full = core(2_700_000);
    long driverReserve = 1280L << 20;

    assertThat(full.main().cells()).isBetween(380_000_000L, 410_000_000L);
    assertThat(MemoryEstimate.ofShard(full).leanBytes() + MemoryEstimate.ofKey(full).leanBytes())
        .isLessThan(8 * GIB - driverReserve);
  }

  @Test
  void aMemberNeedsItsPartOfAllButTheStackedMatrix() {
    ShardShape full = core(2_700_000);
    long stacked = Integer.BYTES * full.main().paddedCells();
    long rest = MemoryEstimate.ofShard(full).bytes() - stacked;

    assertThat(MemoryEstimate.ofPart(full, 4).bytes() - stacked).isBetween(rest / 4, rest / 3);
  }

  @Test
  void theKeyDoesNotGrowWithTheShard() {
    assertThat(MemoryEstimate.ofKey(core(1 << 21))).isEqualTo(MemoryEstimate.ofKey(SMALL));
  }

  /** The example's shard with four of its busiest chips at the given height. */
  private static ShardShape core(int height) {
    Set<String> busy = Set.of("Add", "Addi", "Branch", "LoadDouble");
    return new ShardShape(
        SMALL.parameters(),
        SMALL.tables().stream()
            .map(
                table ->
                    busy.contains(table.chip().name())
                        ? new ShardShape.Table(table.chip(), height)
                        : table)
            .toList());
  }
}
