package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NaturalOrderTest {
  @Test
  void numbersCountByTheirValueHoweverLong() {
    List<String> names =
        List.of(
            "2",
            "10",
            "block",
            "block-0",
            "block-09",
            "block-9",
            "block-9.2",
            "block-9.10",
            "block-10",
            "block-99999999999999999999",
            "block-100000000000000000000",
            "block-a");
    List<String> shuffled = new ArrayList<>(names);
    Collections.shuffle(shuffled, new Random(1));
    assertThat(shuffled.stream().sorted(NaturalOrder.OF_NAMES)).containsExactlyElementsOf(names);
  }
}
