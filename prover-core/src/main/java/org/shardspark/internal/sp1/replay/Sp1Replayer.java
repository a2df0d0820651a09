package org.shardspark.internal.sp1.replay;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.sp1.derive.DerivedChips;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.WitnessSource;

/** Replays the checkpoints of one guest on SP1's own machine. */
public final class Sp1Replayer implements Replayer {
  /**
   * Subw's records take 48 bytes for 32 cells. The chips that take more come with far more cells
   * that take little or nothing: those of Global, of Byte, or of a hash's rounds.
   */
  private static final double MAX_BYTES_PER_CELL = 1.5;

  private final Guest guest;

  /** What the shards of one guest share. */
  record Guest(
      Machine machine,
      List<PackedTable> preprocessed,
      Instructions instructions,
      RowPrograms programs,
      DerivedChips derivation) {}

  /** The header of {@code preprocessed} has passed. It keeps nothing of the body. */
  public Sp1Replayer(Machine machine, PackedTrace preprocessed, RowPrograms programs) {
    this.guest =
        new Guest(
            machine,
            preprocessed.tables(),
            readInstructions(preprocessed),
            programs,
            new DerivedChips(machine, preprocessed));
  }

  @Override
  public WitnessSource shard(ByteBuffer checkpoint, Function<List<String>, PackedTrace> filler) {
    return ReplayedShard.of(guest, checkpoint, filler);
  }

  @Override
  public long bufferBytes(long cells) {
    return (long) Math.ceil(MAX_BYTES_PER_CELL * cells) + guest.instructions().bytes();
  }

  private static Instructions readInstructions(PackedTrace preprocessed) {
    List<String> chips = preprocessed.tables().stream().map(PackedTable::chip).toList();
    try {
      return new Instructions(preprocessed.columns().get(chips.indexOf("Program")));
    } catch (MalformedException e) {
      throw new BadInputException(
          "Cannot read the program's preprocessed columns: %s. Execute the program again."
              .formatted(e.getMessage()),
          e);
    }
  }
}
