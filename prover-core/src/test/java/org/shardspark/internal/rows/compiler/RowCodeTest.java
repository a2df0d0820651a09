package org.shardspark.internal.rows.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Operation;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.testing.machines.RandomRows;

/** What the code looks like. The back ends' conformance suite holds it to its meaning. */
class RowCodeTest {
  private static final int WORDS = 300;

  @Test
  void foldsSharesFusesAndDropsWhatItCan() {
    List<Piece> pieces =
        compile(
            2,
            row -> {
              row.word(9).element().inverse();
              Int six = row.constant(2).times(3);
              row.append(row.word(0).times(six).plus(row.word(1)).bits(0, 16));
              row.append(row.word(1).plus(six.times(row.word(0))).shiftRight(16).and(0xffff));
            });

    assertThat(pieces.get(0).steps())
        .extracting(Step::operation)
        .containsExactly(
            Operation.WORD,
            Operation.WORD,
            Operation.MULTIPLY_ADD,
            Operation.STORE,
            Operation.STORE);
  }

  @Test
  void givesRepetitionsEqualSteps() {
    int columns = 200;
    List<Piece> pieces =
        compile(
            3 * columns,
            row -> {
              for (int word = 0; word < 3; word++) {
                Int power = row.word(word);
                for (int i = 0; i < columns; i++) {
                  power = power.times(power).plus(i);
                  row.append(power);
                }
              }
            });

    assertThat(pieces).extracting(Piece::firstColumn).containsExactly(0, columns, 2 * columns);
    assertThat(pieces).extracting(Piece::firstWord).containsExactly(0, 1, 2);
    assertThat(pieces).extracting(Piece::steps).containsOnly(pieces.get(0).steps());
  }

  @Test
  void partsColumnsThatNeedTooManyRegistersTogether() {
    List<Piece> pieces =
        compile(2, row -> row.append(fold(row, row.constant(1))).append(fold(row, row.number())));

    assertThat(pieces).hasSize(2).allMatch(piece -> piece.registers() < 4);
  }

  @Test
  void refusesAColumnThatNeedsTooManyRegisters() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> compile(1, row -> row.append(fold(row, fold(row, row.number())))))
        .withMessageStartingWith("Column 0 needs 301 values at once");
  }

  private static Int fold(Row row, Int start) {
    return IntStream.range(0, WORDS).mapToObj(row::word).reduce(start, Int::xor);
  }

  private static List<Piece> compile(int width, Consumer<Row> description) {
    RecordShape shape = new RecordShape(WORDS, 1);
    return RowCode.of(
            new RowProgram(KOALA_BEAR, RandomRows.chip(KOALA_BEAR, width), shape, description))
        .recorded();
  }
}
