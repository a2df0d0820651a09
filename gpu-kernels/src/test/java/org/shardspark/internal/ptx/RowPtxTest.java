package org.shardspark.internal.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.compiler.Piece;
import org.shardspark.internal.rows.compiler.RowCode;
import org.shardspark.internal.testing.machines.RandomRows;
import org.shardspark.internal.trace.RecordedWitness;

/** Runs the generated code with no card, in the registers that its frame would set. */
class RowPtxTest {
  private static final int WIDTH = 500;
  private static final int HEIGHT = 6;

  private final PtxMachine machine = new PtxMachine();

  @ParameterizedTest
  @EnumSource(Field.class)
  void fillsTheCellsOfARandomProgram(Field field) {
    RandomRows random = new RandomRows(field, 1, WIDTH, 1, HEIGHT, HEIGHT);
    RowProgram program = random.table().program();
    long records = store(random.table().records());
    long cells = store(ByteBuffer.allocate(0));
    int words = program.shape().words();
    machine.set("tables", storeTables(program, random.witness()));
    machine.set("record_words", words);
    machine.set("height", HEIGHT);

    for (Piece piece : RowCode.of(program).recorded()) {
      String ptx = RowPtx.of(field, piece.steps());
      for (long row = 0; row < HEIGHT; row++) {
        machine.set("row", row);
        machine.set("record", records + Long.BYTES * row * words);
        machine.set("words", records + Long.BYTES * (row * words + piece.firstWord()));
        machine.set("cells", cells + Integer.BYTES * ((long) piece.firstColumn() * HEIGHT + row));
        machine.run(ptx);
      }
    }

    int[] expected = random.cells();
    for (int i = 0; i < expected.length; i++) {
      assertThat(machine.read(cells + (long) Integer.BYTES * i))
          .as("column %d", i / HEIGHT)
          .isEqualTo(Montgomery.from(field, expected[i]));
    }
  }

  private long storeTables(RowProgram program, RecordedWitness witness) {
    List<ByteBuffer> tables = new ArrayList<>();
    program.sharedTables().forEach(table -> tables.add(witness.wordsOf(table)));
    program
        .lists()
        .forEach(list -> tables.add(RandomRows.bytes(list.stream().mapToLong(x -> x).toArray())));
    ByteBuffer directory = ByteBuffer.allocate(2 * Long.BYTES * tables.size());
    directory.order(ByteOrder.LITTLE_ENDIAN);
    tables.forEach(table -> directory.putLong(store(table)).putLong(table.capacity() / Long.BYTES));
    return store(directory.clear());
  }

  private long store(ByteBuffer bytes) {
    int[] words = new int[bytes.capacity() / Integer.BYTES];
    bytes.asIntBuffer().get(words);
    machine.store("stored", words);
    return machine.get("stored");
  }
}
