package org.shardspark.internal.ownair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.testing.machines.OwnSample;

class CountingTest {
  /** Both tables have a counted column first, and the second has a column that is given. */
  private static final String MACHINE =
      """
      {"format": "shardspark-air", "version": 1, "name": "Pairs", "publicValues": ["k"], "chips": [
        {"name": "main", "columns": ["x", "times"], "constraints": [{"name": "any", "zero": "0"}],
         "lookups": [{"send": "pairs", "values": ["x", "next(x) + k"], "multiplicity": "times"},
                     {"receive": "pairs", "values": ["x", "x"], "multiplicity": "firstRow()"},
                     {"send": "other", "values": ["x", "x"]}]},
        {"name": "fixed", "columns": ["uses"], "preprocessedColumns": ["a", "b"],
         "lookups": [{"receive": "pairs", "values": ["a", "b"], "multiplicity": "uses"}]},
        {"name": "given", "columns": ["count", "c"], "constraints": [{"name": "none", "zero": 0}],
         "lookups": [{"receive": "pairs", "values": ["c", "c + 1"], "multiplicity": "count"}]}]}
      """;

  private static final int VALUES = 6;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "zero": 0                 | "zero": "c"                   | uses count
          "zero": 0                 | "zero": "count"               | uses
          "zero": 0                 | "zero": "c * next(count)"     | uses
          "c + 1"                   | "count"                       | uses
          "multiplicity": "count"   | "multiplicity": "count * c"   | uses
          """)
  void onlyAFreeMultiplicityOfAReceiveIsCounted(String from, String to, String counted) {
    assertThat(CountedColumn.allOf(OwnJson.parse(MACHINE.replace(from, to)), BABY_BEAR))
        .extracting(CountedColumn::name)
        .containsExactly(counted.split(" ", -1));
  }

  /** Few values, so that tuples repeat in and across the tables, and some are in neither. */
  @Property(seed = "1", tries = 100)
  void eachTupleIsCountedInTheFirstRowThatHasIt(@ForAll long seed) {
    Random random = new Random(seed);
    int[] x = random.ints(1 + random.nextInt(64), 0, VALUES).toArray();
    int[] times = random.ints(x.length, 0, BABY_BEAR.p()).toArray();
    int[] a = random.ints(1 + random.nextInt(40), 0, VALUES).toArray();
    int[] b = random.ints(a.length, 0, VALUES).toArray();
    int[] c = random.ints(1 + random.nextInt(4), 0, VALUES).toArray();
    Map<List<Integer>, Integer> due =
        new HashMap<>(Map.of(List.of(x[0], x[0]), BABY_BEAR.negate(1)));
    for (int row = 0; row < x.length; row++) {
      due.merge(List.of(x[row], x[(row + 1) % x.length] + 1), times[row], BABY_BEAR::add);
    }
    int[] uses = OwnSample.column(a.length, row -> take(due, a[row], b[row]));
    int[] count = OwnSample.column(c.length, row -> take(due, c[row], c[row] + 1));
    OwnMachine machine = OwnJson.parse(MACHINE);

    Map<String, List<int[]>> main =
        new Counting(
                machine,
                BABY_BEAR,
                CountedColumn.allOf(machine, BABY_BEAR),
                Map.of("fixed", List.of(a, b)))
            .complete(Map.of("main", List.of(x, times), "given", List.of(c)), List.of(1));

    assertThat(main.get("main")).containsExactly(x, times);
    assertThat(main.get("fixed")).containsExactly(uses);
    assertThat(main.get("given")).containsExactly(count, c);
  }

  private static int take(Map<List<Integer>, Integer> due, int first, int second) {
    return Objects.requireNonNullElse(due.remove(List.of(first, second)), 0);
  }
}
