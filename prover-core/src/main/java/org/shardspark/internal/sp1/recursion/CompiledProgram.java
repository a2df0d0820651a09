package org.shardspark.internal.sp1.recursion;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.sp1.format.TraceRules;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;

/**
 * A recursion program as the bridge sends it: the number of the code's words, the code, and then
 * the header digest and the trace file of its preprocessed columns. The code begins with the words
 * of memory that it needs, the number of its inputs, and the entries of each {@link Log}.
 */
@SuppressWarnings("EnumOrdinal")
public final class CompiledProgram {
  /** Of this layout, of {@link Op} and of {@link Log}. */
  public static final int VERSION = 1;

  private static final int MEMORY_WORDS = 0;
  private static final int INPUTS = 1;
  private static final int ENTRIES = 2;
  private static final int DIGEST_CHARACTERS = 64;

  private final Machine machine;
  private final IntBuffer code;
  private final StoredTrace columns;
  private final List<PackedTable> tables;

  public CompiledProgram(Machine machine, ByteBuffer compiled) {
    ByteBuffer bytes = compiled.slice().order(ByteOrder.LITTLE_ENDIAN);
    int codeWords = bytes.getInt();
    this.machine = machine;
    this.code = bytes.asIntBuffer().slice(0, codeWords);
    byte[] digest = new byte[DIGEST_CHARACTERS];
    bytes.position(Integer.BYTES * (1 + codeWords)).get(digest);
    this.columns =
        new StoredTrace(
            KOALA_BEAR,
            new FolderReader(new InMemory(bytes.slice()), "Build the bridge from this release."),
            "",
            new String(digest, StandardCharsets.US_ASCII),
            header -> TraceRules.checkPreprocessed(machine, header));
    this.tables = columns.tables();
  }

  public PackedTrace columns(IntFunction<ByteBuffer> allocate) {
    return columns.read(allocate);
  }

  /** As {@link NodeProgram#run}. An input is four words. */
  public RecordedWitness run(int[] input, IntFunction<ByteBuffer> allocate) {
    if (input.length != Ext.DEGREE * code.get(INPUTS)) {
      throw Interpreter.rejection();
    }
    // Each log has room for its whole table, so that all nodes of the tree ask for the same buffer.
    int[] starts = new int[Log.values().length];
    int cells = 0;
    for (PackedTable table : tables) {
      Optional<Log> log = Log.of(chip(table));
      if (log.isPresent()) {
        starts[log.get().ordinal()] = cells;
        cells += table.height() * recordCells(table, log.get());
      }
    }
    ByteBuffer buffer = allocate.apply(Integer.BYTES * cells).order(ByteOrder.LITTLE_ENDIAN);
    IntBuffer records = buffer.asIntBuffer();
    // MemoryVar may have two entries in a row, and the last row only one.
    int afterHints = starts[Log.HINT.ordinal()] + entries(Log.HINT) * Log.HINT.stride;
    records.put(afterHints, new int[entries(Log.HINT) % 2 * Log.HINT.stride]);
    List<Integer> publicValues =
        new Interpreter(code, input, code.get(MEMORY_WORDS), records, starts)
            .run(ENTRIES + starts.length);
    return new RecordedWitness(
        publicValues,
        tables.stream().map(table -> filled(table, buffer, starts)).toList(),
        Map.of(),
        Derivation.NONE);
  }

  private RecordedWitness.Table filled(PackedTable table, ByteBuffer buffer, int[] starts) {
    Chip chip = chip(table);
    return Log.of(chip)
        .<RecordedWitness.Table>map(
            log -> {
              int cells =
                  (int) Bits.roundUp((long) entries(log) * log.stride, recordCells(table, log));
              ByteBuffer records =
                  buffer
                      .slice(Integer.BYTES * starts[log.ordinal()], Integer.BYTES * cells)
                      .order(ByteOrder.LITTLE_ENDIAN);
              return new RecordedWitness.Recorded(NodeRows.of(chip, log), records, table.height());
            })
        .orElseGet(
            () -> new RecordedWitness.Derived(chip.name(), table.height(), chip.mainWidth()));
  }

  private int recordCells(PackedTable table, Log log) {
    return 2 * NodeRows.of(chip(table), log).shape().words();
  }

  private int entries(Log log) {
    return code.get(ENTRIES + log.ordinal());
  }

  private Chip chip(PackedTable table) {
    return machine.chip(table.chip()).orElseThrow();
  }

  private record InMemory(ByteBuffer file) implements Folder {
    @Override
    public String describe(String name) {
      return "the columns of a recursion program";
    }

    @Override
    public InputStream open(String name) {
      return new ByteBufferBackedInputStream(file.duplicate());
    }

    @Override
    public long size(String name) {
      return file.remaining();
    }
  }
}
