package org.shardspark.internal.sp1.checkpoint;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.Limits;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.Precompile;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/**
 * All that one shard is built from, beside its program. A core shard has a stretch, a precompile
 * shard has calls, and a memory shard has memory. The last core shard may have memory too.
 *
 * @param rows for each chip that the shard includes, its rows without padding
 * @param publicValues with zeros for the sum of the Global chip
 */
public record Checkpoint(
    int words,
    Map<String, Integer> rows,
    List<Integer> publicValues,
    Optional<Stretch> stretch,
    List<Call> calls,
    Optional<Memory> memory) {
  private static final long VERSION = 1;
  private static final int SECTIONS = 5;
  private static final int NAME_WORDS = 3;
  private static final int PC_WORDS = 1;
  private static final int MAX_ROWS = 1 << 30;

  /** Keeps views of the bytes. Throws {@link MalformedException}. */
  public static Checkpoint read(ByteBuffer bytes) {
    require(bytes.remaining() % Long.BYTES == 0, "its length is not a multiple of 8");
    WordReader in = new WordReader(bytes.slice().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer());
    require(in.word() == VERSION, "it is not of version " + VERSION);
    LongBuffer lengths = in.take(SECTIONS, 1);
    Checkpoint checkpoint =
        new Checkpoint(
            bytes.remaining() / Long.BYTES,
            readRows(in.section(lengths.get())),
            readPublicValues(in.section(lengths.get())),
            present(in.section(lengths.get())).map(Stretch::read),
            readCalls(in.section(lengths.get())),
            present(in.section(lengths.get())).map(Memory::read));
    in.finish();
    require(
        checkpoint.calls.isEmpty()
            == (checkpoint.stretch.isPresent() || checkpoint.memory.isPresent()),
        "it is not that of a core, precompile or memory shard");
    return checkpoint;
  }

  public int rows(String chip) {
    return rows.getOrDefault(chip, 0);
  }

  /**
   * No chip with records can have more rows. A cycle gives a chip at most three, and any other row
   * needs a word of the checkpoint.
   */
  public long mostRows() {
    return words + 3 * stretch.map(core -> core.cycles(rows(SystemCall.CHIP))).orElse(0L);
  }

  private static Optional<WordReader> present(WordReader section) {
    return section.remaining() > 0 ? Optional.of(section) : Optional.empty();
  }

  private static Map<String, Integer> readRows(WordReader in) {
    Map<String, Integer> rows = new HashMap<>();
    while (in.remaining() > 0) {
      require(rows.size() < Limits.MAX_CHIPS, "it has too many chips");
      ByteBuffer name = ByteBuffer.allocate(NAME_WORDS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      name.asLongBuffer().put(in.take(NAME_WORDS, 1));
      String chip = StandardCharsets.US_ASCII.decode(name).toString().replace("\0", "");
      long count = in.word();
      require(count >= 0 && count <= MAX_ROWS, "a chip has too many rows");
      require(rows.put(chip, (int) count) == null, "it lists a chip twice");
    }
    return Map.copyOf(rows);
  }

  private static List<Integer> readPublicValues(WordReader in) {
    require(in.remaining() <= Limits.MAX_PUBLIC_VALUES, "it has too many public values");
    List<Integer> values = new ArrayList<>();
    while (in.remaining() > 0) {
      long value = in.word();
      require(value >= 0 && value < Field.KOALA_BEAR.p(), "a public value is outside the field");
      values.add((int) value);
    }
    return List.copyOf(values);
  }

  private static List<Call> readCalls(WordReader in) {
    List<Call> calls = new ArrayList<>();
    while (in.remaining() > 0) {
      calls.add(readCall(in));
    }
    return List.copyOf(calls);
  }

  private static Call readCall(WordReader in) {
    Precompile precompile =
        Precompile.of(in.word())
            .filter(Precompile::isDeferred)
            .orElseThrow(() -> new MalformedException("it has a call that is never deferred"));
    in.skip(PC_WORDS);
    long clock = in.clock();
    long[] arguments = {in.word(), in.word()};
    long entries = in.word();
    require(entries == precompile.footprint().entries(), "a call has the wrong number of words");
    return new Call(
        precompile,
        clock,
        arguments,
        new long[arguments.length],
        in.take(entries, Stretch.ENTRY_WORDS));
  }
}
