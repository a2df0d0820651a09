package org.shardspark.internal.sp1.recursion;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.precompile.hash.Poseidon2Chip;

/** The row programs of the recursion chips. All but Poseidon2's copy their records. */
final class NodeRows {
  private static final IdentityHashMap<Chip, RowProgram> PROGRAMS = new IdentityHashMap<>();

  private NodeRows() {}

  static synchronized RowProgram of(Chip chip, Log log) {
    return PROGRAMS.computeIfAbsent(
        chip, log == Log.PERMUTE ? NodeRows::permutation : NodeRows::copy);
  }

  private static RowProgram copy(Chip chip) {
    int cells = chip.mainWidth();
    return new RowProgram(
        KOALA_BEAR,
        chip,
        new RecordShape((cells + 1) / 2, 1),
        row -> row.append(cells(row, cells)));
  }

  /** Padding rows permute a state of zeros. */
  private static RowProgram permutation(Chip chip) {
    RecordShape shape = new RecordShape(Poseidon2.WIDTH / 2, 1);
    return new RowProgram(
        KOALA_BEAR,
        chip,
        shape,
        row -> Poseidon2Chip.fillPermutation(row.columns(), cells(row, Poseidon2.WIDTH)),
        new long[shape.words()]);
  }

  private static List<Int> cells(Row row, int count) {
    return IntStream.range(0, count)
        .mapToObj(cell -> row.word(cell / 2).bits(cell % 2 * Integer.SIZE, Integer.SIZE - 1))
        .toList();
  }
}
