package org.shardspark.internal.gpu.derive;

import java.util.List;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.derive.Message;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/** Derives tables on a card. */
public record GpuDerivations(Gpu gpu) implements Derivations {
  @Override
  public void count(Matrix stacked, List<CounterTable> tables, List<Sender<Tally>> senders) {
    new Counting(gpu, GpuMatrix.of(stacked), tables).count(senders);
  }

  @Override
  public GlobalTable.Total accumulate(
      Matrix stacked, GlobalTable table, List<Sender<Message>> senders) {
    GpuMatrix matrix = GpuMatrix.of(stacked);
    int messages = Gathering.gather(gpu, matrix, table, senders);
    return new GlobalTable.Total(messages, new GlobalRows(gpu, matrix, table).fill(messages));
  }
}
