package org.shardspark.internal.cpu.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.compiler.Piece;
import org.shardspark.internal.rows.compiler.RowCode;
import org.shardspark.internal.trace.RecordedWitness;

/** Runs row programs, and keeps each compiled for as long as it is in use. */
public final class RowFiller {
  private final Workers workers;
  private final Map<RowProgram, RowCode> compiled =
      Collections.synchronizedMap(new WeakHashMap<>());

  public RowFiller(Workers workers) {
    this.workers = workers;
  }

  CpuMatrix fill(Field field, RecordedWitness witness, int logHeight, int logLanes) {
    CpuMatrix matrix = new CpuMatrix(field, logHeight, witness.stackedColumns(logHeight, logLanes));
    long start = 0;
    for (RecordedWitness.Table table : witness.tables()) {
      if (table instanceof RecordedWitness.Packed packed) {
        Unpacker.unpack(workers, packed.trace(), matrix.cells(), start, logLanes);
      } else if (table instanceof RecordedWitness.Recorded recorded) {
        RowProgram program = recorded.program();
        RowTile.Table target =
            new RowTile.Table(
                program.shape(),
                words(recorded.records()),
                tablesOf(program, witness),
                matrix.cells(),
                start,
                table.height());
        RowCode code = compiled.computeIfAbsent(program, RowCode::of);
        run(field, target, code.recorded(), 0, recorded.recordedRows());
        run(field, target, code.padding(), recorded.recordedRows(), table.height());
      }
      start += table.stackedCells(logLanes);
    }
    return matrix;
  }

  private void run(Field field, RowTile.Table table, List<Piece> pieces, int first, int end) {
    workers.forEach(
        (int) (Bits.roundUp(end - first, RowTile.ROWS) / RowTile.ROWS),
        () -> {
          RowTile tile = new RowTile(field, table);
          return task -> {
            int row = first + task * RowTile.ROWS;
            tile.fill(pieces, row, Math.min(end, row + RowTile.ROWS));
          };
        });
  }

  private static List<LongBuffer> tablesOf(RowProgram program, RecordedWitness witness) {
    return Stream.concat(
            program.sharedTables().stream().map(witness::wordsOf).map(RowFiller::words),
            program.lists().stream()
                .map(list -> LongBuffer.wrap(list.stream().mapToLong(Long::longValue).toArray())))
        .toList();
  }

  private static LongBuffer words(ByteBuffer bytes) {
    return bytes.duplicate().clear().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }
}
