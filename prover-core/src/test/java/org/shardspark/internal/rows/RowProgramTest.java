package org.shardspark.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.testing.machines.RandomRows;
import org.shardspark.internal.testing.plain.PlainRows;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.RecordedWitness;

class RowProgramTest {
  private static final RecordShape SHAPE = new RecordShape(1, 2);
  private static final Chip UNNAMED = RandomRows.chip(KOALA_BEAR, 4);
  private static final Chip NAMED =
      new Chip(
          "Named",
          0,
          4,
          UNNAMED.air(),
          new Chip.ColumnNames(List.of(), List.of("sum.limb[0]", "sum.limb[1]", "unset", "real")));

  @Test
  void setsColumnsByTheMachinesNames() {
    RowProgram program =
        new RowProgram(
            KOALA_BEAR,
            NAMED,
            SHAPE,
            row -> row.columns().set("real", 1).in("sum").set("limb", row.word(0).split(8, 2)),
            row -> row.columns().set("real", -1).set("unset", row.word(0).plus(row.step())));

    assertThat(new PlainRows(program, LongBuffer.wrap(new long[] {0x70605}), Map.of()).columns(4))
        .isDeepEqualTo(
            new int[][] {
              {5, 5, 0, 0},
              {6, 6, 0, 0},
              {0, 0, 0, 1},
              {1, 1, KOALA_BEAR.p() - 1, KOALA_BEAR.p() - 1}
            });
  }

  @Test
  void namesColumnsInOrderWhereTheMachineDoesNot() {
    RowProgram program =
        program(
            UNNAMED,
            row -> row.append(row.step()).columns().declare("x", 2).in("y", 7).set("z", 1));

    assertThat(program.columnNames()).containsExactly("main[0]", "x[0]", "x[1]", "y[7].z");
  }

  @Test
  void refusesColumnsThatDoNotFitTheChip() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> program(NAMED, row -> row.columns().set("sum", 1)))
        .withMessage("Chip Named has no column sum.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> program(NAMED, row -> row.columns().set("real", 1).set("real", 1)))
        .withMessage("The column real is set twice.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> program(UNNAMED, row -> row.columns().declare("x", 5)))
        .withMessage("Chip Rows has 4 columns, but its row program names 5.");
  }

  @Test
  void refusesAValueOfAnotherRow() {
    List<Int> kept = new ArrayList<>();
    program(NAMED, row -> kept.add(row.word(0)));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> program(NAMED, row -> row.word(0).plus(kept.get(0))))
        .withMessageContaining("outside the row");
  }

  @Test
  void aWitnessRefusesRecordsAndTablesThatDoNotFitItsPrograms() {
    RowProgram program =
        program(NAMED, row -> row.append(row.load(new SharedTable("absent"), row.word(0))));
    RecordedWitness.Table table = new RecordedWitness.Recorded(program, ByteBuffer.allocate(8), 2);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RecordedWitness.Recorded(program, ByteBuffer.allocate(16), 3));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RecordedWitness.Recorded(program, ByteBuffer.allocate(12), 4));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RecordedWitness(List.of(), List.of(table), Map.of(), Derivation.NONE))
        .withMessageContaining("shared table");
  }

  private static RowProgram program(Chip chip, Consumer<Row> description) {
    return new RowProgram(KOALA_BEAR, chip, SHAPE, description);
  }
}
