package org.shardspark.internal.rows.hash;

import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;

/** What the rows of Poseidon2 share in both fields. A lane holds a canonical element. */
public final class Poseidon2Lanes {
  private Poseidon2Lanes() {}

  /** From the record's words, which hold two each. */
  public static List<Int> elements(Row row, int firstWord) {
    return lanes(lane -> row.half(2 * firstWord + lane));
  }

  /** circ(2, 3, 1, 1) on each four lanes; then each lane gains the sum of its class mod 4. */
  public static List<Int> externalLayer(List<Int> state) {
    List<Int> mixed =
        lanes(
            i -> {
              List<Int> four = state.subList(i - i % 4, i - i % 4 + 4);
              return four.get((i + 1) % 4).times(2).plus(sum(four).plus(state.get(i)));
            });
    IntFunction<Int> ofClass =
        i -> sum(IntStream.range(0, 4).mapToObj(four -> mixed.get(4 * four + i % 4)).toList());
    return lanes(i -> mixed.get(i).plus(ofClass.apply(i)).element().canonical());
  }

  /** Not reduced. */
  public static Int sum(List<Int> terms) {
    return terms.stream().reduce(Int::plus).orElseThrow();
  }

  public static List<Int> lanes(IntFunction<Int> lane) {
    return IntStream.range(0, WIDTH).mapToObj(lane).toList();
  }
}
