package org.shardspark.internal.sp1.rows.precompile.hash;

import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;
import static org.shardspark.internal.rows.hash.Poseidon2Lanes.elements;
import static org.shardspark.internal.rows.hash.Poseidon2Lanes.externalLayer;
import static org.shardspark.internal.rows.hash.Poseidon2Lanes.lanes;
import static org.shardspark.internal.rows.hash.Poseidon2Lanes.sum;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.KoalaBearPoseidon2;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Element;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.precompile.call.CallColumns;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** Poseidon2 on a state in memory, where a word holds two elements. */
public final class Poseidon2Chip {
  private static final Field FIELD = Field.KOALA_BEAR;
  private static final Poseidon2 CONSTANTS = Poseidon2.of(FIELD);
  private static final CallRecord LAYOUT = new CallRecord(Precompile.POSEIDON2);

  private Poseidon2Chip() {}

  /** Padding rows permute a state of zeros. */
  public static CallChip of() {
    return new CallChip(
        "Poseidon2",
        chip ->
            new RowProgram(
                FIELD,
                chip,
                new RecordShape(LAYOUT.firstDerived(), 1),
                Poseidon2Chip::fillCall,
                row -> fillPermutation(row.columns(), lanes(lane -> row.constant(0)))),
        LAYOUT.writer());
  }

  private static void fillCall(Row row) {
    CallColumns call = new CallColumns(row, LAYOUT);
    call.clock();
    call.pointer("state", 0);
    call.addresses("state", 0, WIDTH / 2);
    call.accesses("state", LAYOUT.through(0));
    List<Int> input = elements(row, LAYOUT.operand(0));
    List<Int> output = elements(row, LAYOUT.written(0));
    row.columns()
        .set("output", output.stream().flatMap(lane -> lane.split(Short.SIZE, 2).stream()).toList())
        .set("output_is_below_top", areBelowTop(output))
        .set("input_is_below_top", areBelowTop(input));
    fillPermutation(row.columns(), input);
    row.columns().set("is_real", 1);
  }

  /** The one element whose high limb is not below that of p is p − 1. */
  private static List<Int> areBelowTop(List<Int> elements) {
    return elements.stream().map(element -> element.isBelow(FIELD.p() - 1)).toList();
  }

  /**
   * The columns have the input of each full round, the input of the partial rounds, the first lane
   * between those, and the output. The first round's input is that before the opening layer.
   */
  public static void fillPermutation(Columns columns, List<Int> input) {
    List<Int> state = input;
    List<Int> beforePartial = input;
    List<Int> firstLanes = new ArrayList<>();
    for (int round = 0; round < FULL_ROUNDS; round++) {
      if (round == FULL_ROUNDS / 2) {
        beforePartial = state;
        for (int partial = 0; partial < CONSTANTS.partialRounds(); partial++) {
          state = partialRound(state, CONSTANTS.partialRoundConstant(partial));
          firstLanes.add(state.get(0));
        }
      }
      columns.in("full_round", round).set("state", state);
      state = fullRound(round == 0 ? externalLayer(state) : state, round);
    }
    columns
        .set("partial_state", beforePartial)
        .set("first_lanes", firstLanes.subList(0, firstLanes.size() - 1))
        .set("output_state", state);
  }

  private static List<Int> fullRound(List<Int> state, int round) {
    return externalLayer(lanes(i -> cube(state.get(i), CONSTANTS.fullRoundConstant(round, i))));
  }

  /** See {@link KoalaBearPoseidon2#diagonalShift}. */
  private static List<Int> partialRound(List<Int> state, int constant) {
    Int first = cube(state.get(0), constant);
    Int rest = sum(state.subList(1, WIDTH));
    int scale = FIELD.inverse(FIELD.power(2, 32));
    IntFunction<Int> mixed =
        i ->
            i == 0
                ? rest.plus(FIELD.p()).minus(first)
                : state
                    .get(i)
                    .times(1L << KoalaBearPoseidon2.diagonalShift(i))
                    .plus(rest.plus(first));
    return lanes(i -> mixed.apply(i).element().times(scale).canonical());
  }

  private static Int cube(Int lane, int constant) {
    Element base = lane.element().plus(constant);
    return base.times(base).times(base).canonical();
  }
}
