package org.shardspark.internal.cpu.derive;

import java.util.List;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.derive.Message;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;

/** Derives tables on the heap. */
public record CpuDerivations(Workers workers) implements Derivations {
  @Override
  public void count(Matrix stacked, List<CounterTable> tables, List<Sender<Tally>> senders) {
    Counting.count(workers, CpuMatrix.of(stacked), tables, senders);
  }

  @Override
  public GlobalTable.Total accumulate(
      Matrix stacked, GlobalTable table, List<Sender<Message>> senders) {
    Cells cells = CpuMatrix.of(stacked).cells();
    int messages = Gathering.gather(workers, cells, table, senders);
    workers.forEach(
        (table.height() + GlobalRows.MAX_ROWS - 1) / GlobalRows.MAX_ROWS,
        () -> new GlobalRows(cells, table, messages)::fill);
    return new GlobalTable.Total(messages, new RunningSums(workers, cells, table).fill(messages));
  }
}
