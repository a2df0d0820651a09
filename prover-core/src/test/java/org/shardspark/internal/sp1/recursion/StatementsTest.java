package org.shardspark.internal.sp1.recursion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;

class StatementsTest {
  private static final long COLUMN = 1L << 21;

  /** SP1 ends a shard at so many cells, its preprocessed ones included. */
  private static final long LARGEST_SHARD = 3L << 27;

  @Test
  void theLargestShardFitsWhateverItsProgramAndOneColumnMoreDoesNot() {
    for (long preprocessed = COLUMN / 3; preprocessed < 33 * COLUMN; preprocessed += COLUMN) {
      long fixed = preprocessed;
      List<Integer> columns = Statements.requireFit(fixed, LARGEST_SHARD - fixed);

      assertThat(columns.get(0) + columns.get(1)).isEqualTo(193);
      assertThatThrownBy(() -> Statements.requireFit(fixed, LARGEST_SHARD - fixed + COLUMN))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("up to 193");
    }
  }
}
