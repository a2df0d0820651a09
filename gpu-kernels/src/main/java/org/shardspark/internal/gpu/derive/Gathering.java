package org.shardspark.internal.gpu.derive;

import static org.shardspark.internal.gpu.derive.GlobalRows.MODULE;
import static org.shardspark.internal.gpu.derive.GlobalRows.THREADS;
import static org.shardspark.internal.hash.Poseidon2.RATE;

import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.derive.Message;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.derive.SenderTable.RowForm;
import org.shardspark.internal.gpu.derive.SenderTable.RowTerm;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/**
 * Copies the messages that are sent to the rows of the Global chip. The host adds up the blocks'
 * counts, so it knows that the table has room before anything is written.
 */
final class Gathering {
  private static final Kernel<CountMessages> COUNT =
      new Kernel<>(MODULE, "count_messages", CountMessages.class);
  private static final Kernel<GatherMessages> GATHER =
      new Kernel<>(MODULE, "gather_messages", GatherMessages.class);

  private record Forms(
      RowForm multiplicity,
      @Length(RATE) List<RowForm> words,
      RowForm isSend,
      RowForm isReceive,
      RowForm kind) {}

  private record CountMessages(
      StructPointer<SenderTable.Entry> senders,
      StructPointer<Forms> messages,
      StructPointer<RowTerm> terms,
      Pointer counts) {}

  private record GatherMessages(
      StructPointer<SenderTable.Entry> senders,
      StructPointer<Forms> messages,
      StructPointer<RowTerm> terms,
      Pointer firstRows,
      GlobalRows.Table table) {}

  private Gathering() {}

  /** Returns how many there are. */
  static int gather(Gpu gpu, GpuMatrix stacked, GlobalTable table, List<Sender<Message>> senders) {
    try (SenderTable<Forms> sent =
            SenderTable.upload(
                gpu, stacked, senders, Gathering::blocks, Forms.class, Gathering::describe);
        Buffer counts = gpu.arena().allocate((long) sent.blocks() * Integer.BYTES)) {
      Grid grid = Grid.of(sent.blocks(), THREADS);
      gpu.launch(
          COUNT, grid, new CountMessages(sent.senders(), sent.lookups(), sent.terms(), counts));
      Words firstRows = new Words();
      long total = 0;
      for (int count : gpu.queue().read(counts.address(), sent.blocks())) {
        firstRows.u32((int) total);
        total += count;
      }
      int messages = table.checkRoomFor(total);
      gpu.queue().write(counts.address(), firstRows);
      GlobalRows.Table rows =
          new GlobalRows.Table(stacked.pointer(table.start()), table.height(), messages);
      gpu.launch(
          GATHER,
          grid,
          new GatherMessages(sent.senders(), sent.lookups(), sent.terms(), counts, rows));
      return messages;
    }
  }

  private static long blocks(Sender<Message> sender) {
    return Bits.roundUp((long) sender.height() * sender.lookups().size(), THREADS) / THREADS;
  }

  private static Forms describe(Message message, Function<Quadratic, RowForm> place) {
    List<RowForm> values = message.values().stream().map(place).toList();
    return new Forms(
        place.apply(message.multiplicity()),
        values.subList(0, RATE),
        values.get(RATE),
        values.get(RATE + 1),
        values.get(RATE + 2));
  }
}
