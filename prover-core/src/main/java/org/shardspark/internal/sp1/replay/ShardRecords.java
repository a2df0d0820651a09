package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.LongBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.sp1.checkpoint.Checkpoint;
import org.shardspark.internal.sp1.checkpoint.Memory;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.DeferredCall;
import org.shardspark.internal.sp1.rows.system.GlobalWord;
import org.shardspark.internal.sp1.rows.system.LocalWord;

/** Turns a checkpoint into each chip's records. */
final class ShardRecords {
  private final Checkpoint checkpoint;
  private final Map<String, LongBuffer> rooms;
  private final Map<String, RecordLog> logs = new HashMap<>();

  /** {@code rooms} has a buffer of just the listed size for each chip that has a row program. */
  ShardRecords(Checkpoint checkpoint, Map<String, LongBuffer> rooms) {
    this.checkpoint = checkpoint;
    this.rooms = rooms;
    rooms.forEach((chip, room) -> logs.put(chip, new RecordLog(chip, room)));
  }

  /** Throws {@link MalformedException} unless the checkpoint gives the rows that it lists. */
  void write(Instructions instructions, List<CallChip> callChips) {
    List<Call> calls =
        checkpoint
            .stretch()
            .map(stretch -> new Processor(instructions, stretch, this).run())
            .orElseGet(this::receiveCalls);
    callChips.forEach(chip -> write(chip, calls));
    checkpoint.memory().ifPresent(this::write);
    logs.values().forEach(RecordLog::finish);
  }

  int rows(String chip) {
    return checkpoint.rows(chip);
  }

  /** The log of a chip that is not listed has no room. */
  RecordLog log(String chip) {
    return logs.computeIfAbsent(chip, name -> new RecordLog(name, LongBuffer.allocate(0)));
  }

  /** Each deferred call has rows of its own for its words, even if the one before had them too. */
  private List<Call> receiveCalls() {
    List<Call> calls = checkpoint.calls();
    int accesses = calls.stream().mapToInt(c -> c.precompile().footprint().accesses().size()).sum();
    LocalWords words = new LocalWords(Math.min(rows(LocalWord.CHIP), accesses));
    for (Call call : calls) {
      DeferredCall.record(log(DeferredCall.RECEIVING_CHIP), call);
      words.access(call);
      words.closeAll();
    }
    words.finish(log(LocalWord.CHIP));
    return calls;
  }

  /** Rows are in the order of execution, but Uint256Ops has all its sums before its products. */
  private void write(CallChip chip, List<Call> calls) {
    List<Call> own =
        calls.stream()
            .filter(call -> call.precompile().chips().contains(chip.chip()))
            .sorted(Comparator.comparing(call -> call.precompile() == Precompile.UINT256_MUL_CARRY))
            .toList();
    require(
        (long) own.size() * Precompile.rowsPerCall(chip.chip()) == rows(chip.chip()),
        "its calls do not give " + chip.chip() + " the rows that it lists");
    LongBuffer room = rooms.get(chip.chip());
    try {
      if (room != null) {
        chip.writer().write(own, room);
      }
    } catch (ArithmeticException e) {
      throw new MalformedException("it has operands that " + chip.chip() + " cannot prove");
    }
  }

  private void write(Memory memory) {
    write(memory.first(), log(GlobalWord.FIRST_CHIP));
    write(memory.last(), log(GlobalWord.LAST_CHIP));
  }

  private static void write(Memory.Words words, RecordLog log) {
    int count = words.count();
    for (int i = 0; i < count; i++) {
      GlobalWord.record(
          log, words.address(i - 1), words.address(i), words.value(i), words.clock(i));
    }
  }
}
