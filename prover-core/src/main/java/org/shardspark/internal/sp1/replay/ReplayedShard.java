package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.checkpoint.Checkpoint;
import org.shardspark.internal.sp1.derive.DerivedChips;
import org.shardspark.internal.sp1.rows.record.InstructionTable;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.trace.WitnessSource;

/**
 * A shard whose witness comes from its checkpoint. The buffer holds the table of instructions, and
 * then each chip's records.
 */
final class ReplayedShard implements WitnessSource {
  private final Sp1Replayer.Guest guest;
  private final Checkpoint checkpoint;
  private final Function<List<String>, PackedTrace> filler;
  private final List<PackedTable> tables;

  private ReplayedShard(
      Sp1Replayer.Guest guest, Checkpoint checkpoint, Function<List<String>, PackedTrace> filler) {
    this.guest = guest;
    this.checkpoint = checkpoint;
    this.filler = filler;
    this.tables = Tables.of(guest.machine(), guest.preprocessed(), checkpoint);
  }

  static ReplayedShard of(
      Sp1Replayer.Guest guest, ByteBuffer bytes, Function<List<String>, PackedTrace> filler) {
    return explained(() -> new ReplayedShard(guest, Checkpoint.read(bytes), filler));
  }

  @Override
  public List<? extends TableShape> tables() {
    return tables;
  }

  @Override
  public List<Integer> publicValues() {
    return checkpoint.publicValues();
  }

  @Override
  public Witness read(IntFunction<ByteBuffer> allocate) {
    return explained(() -> replay(allocate));
  }

  private Witness replay(IntFunction<ByteBuffer> allocate) {
    Map<String, RecordedWitness.Table> sources = fillOthers();
    List<PackedTable> recorded = tables.stream().filter(this::isRecorded).toList();
    int bytes = guest.instructions().bytes() + recorded.stream().mapToInt(this::recordBytes).sum();
    ByteBuffer buffer = allocate.apply(bytes).slice(0, bytes);
    ByteBuffer instructions = take(buffer, guest.instructions().bytes());
    guest.instructions().copyTo(instructions.asLongBuffer());
    Map<String, LongBuffer> rooms = new HashMap<>();
    for (PackedTable table : recorded) {
      ByteBuffer room = take(buffer, recordBytes(table));
      rooms.put(table.chip(), room.asLongBuffer());
      sources.put(table.chip(), new RecordedWitness.Recorded(program(table), room, table.height()));
    }
    new ShardRecords(checkpoint, rooms).write(guest.instructions(), guest.programs().callChips());
    return new RecordedWitness(
        publicValues(),
        tables.stream().map(table -> sources.getOrDefault(table.chip(), derived(table))).toList(),
        Map.of(InstructionTable.TABLE, instructions),
        guest.derivation());
  }

  /** The tables that have rows, and neither a row program nor a derivation. */
  private Map<String, RecordedWitness.Table> fillOthers() {
    List<PackedTable> others =
        tables.stream()
            .filter(table -> table.height() > 0 && !isRecorded(table))
            .filter(table -> !DerivedChips.NAMES.contains(table.chip()))
            .toList();
    Map<String, RecordedWitness.Table> filled = new HashMap<>();
    if (!others.isEmpty()) {
      PackedTrace trace = filler.apply(others.stream().map(PackedTable::chip).toList());
      require(
          outline(trace.tables()).equals(outline(others)),
          "the bridge fills other tables for it than it lists");
      for (int i = 0; i < others.size(); i++) {
        PackedTable table = others.get(i);
        filled.put(table.chip(), new RecordedWitness.Packed(trace.slice(i, 0, table.width())));
      }
    }
    return filled;
  }

  private boolean isRecorded(PackedTable table) {
    return table.height() > 0 && guest.programs().covers(table.chip());
  }

  private RowProgram program(PackedTable table) {
    return guest.programs().of(guest.machine().chip(table.chip()).orElseThrow());
  }

  /** The limit on a shard's cells keeps the sum of these below 2^31. */
  private int recordBytes(PackedTable table) {
    RecordShape shape = program(table).shape();
    return checkpoint.rows(table.chip()) / shape.rows() * shape.words() * Long.BYTES;
  }

  private static ByteBuffer take(ByteBuffer buffer, int bytes) {
    ByteBuffer part = buffer.slice(buffer.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
    buffer.position(buffer.position() + bytes);
    return part;
  }

  private static List<RecordedWitness.Table> outline(List<PackedTable> tables) {
    return tables.stream().map(ReplayedShard::derived).toList();
  }

  private static RecordedWitness.Table derived(PackedTable table) {
    return new RecordedWitness.Derived(table.chip(), table.height(), table.width());
  }

  private static <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (MalformedException e) {
      throw new BadInputException(
          "Cannot replay a shard's checkpoint: %s. Execute the program again."
              .formatted(e.getMessage()),
          e);
    }
  }
}
