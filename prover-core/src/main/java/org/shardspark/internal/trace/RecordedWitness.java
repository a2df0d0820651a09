package org.shardspark.internal.trace;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.SharedTable;

/**
 * A witness whose cells a device computes from records. Each of its buffers is read from 0 to its
 * capacity, as little-endian words. A card reads those of {@code Backend.allocateHost} fastest.
 */
public record RecordedWitness(
    List<Integer> publicValues,
    List<Table> tables,
    Map<SharedTable, ByteBuffer> shared,
    Derivation derivation)
    implements Witness {
  /** Where one chip's cells come from. */
  public sealed interface Table extends TableShape {}

  /** The records' rows, and then padding rows up to the height. */
  public record Recorded(RowProgram program, ByteBuffer records, int height) implements Table {
    public Recorded {
      long recordBytes = (long) Long.BYTES * program.shape().words();
      if (records.capacity() % recordBytes != 0
          || records.capacity() / recordBytes * program.shape().rows() > height) {
        throw new IllegalArgumentException(
            "%d bytes are not the whole records of up to %d rows of chip %s."
                .formatted(records.capacity(), height, program.chip()));
      }
    }

    /** How many rows come before the padding. */
    public int recordedRows() {
      return records.capacity() / Long.BYTES / program.shape().words() * program.shape().rows();
    }

    @Override
    public String chip() {
      return program.chip().name();
    }

    @Override
    public int width() {
      return program.chip().mainWidth();
    }
  }

  /** Cells that something else has filled: a trace of one table, as {@link PackedTrace#slice}. */
  public record Packed(PackedTrace trace) implements Table {
    public Packed {
      if (trace.tables().size() != 1) {
        throw new IllegalArgumentException("A packed table needs a trace of exactly one table.");
      }
    }

    @Override
    public String chip() {
      return trace.tables().get(0).chip();
    }

    @Override
    public int height() {
      return trace.tables().get(0).height();
    }

    @Override
    public int width() {
      return trace.tables().get(0).width();
    }
  }

  /** Zeros, until the {@link Derivation} fills them. It also stands for any chip with no rows. */
  public record Derived(String chip, int height, int width) implements Table {}

  public RecordedWitness {
    for (Table table : tables) {
      if (table instanceof Recorded recorded
          && !shared.keySet().containsAll(recorded.program().sharedTables())) {
        throw new IllegalArgumentException(
            "Chip %s reads a shared table that the witness lacks.".formatted(table.chip()));
      }
    }
  }

  /** How many columns of 2^logHeight its cells take. */
  public int stackedColumns(int logHeight, int logLanes) {
    long cells = tables.stream().mapToLong(table -> table.stackedCells(logLanes)).sum();
    return (int) (Bits.roundUp(cells, 1L << logHeight) >> logHeight);
  }

  public ByteBuffer wordsOf(SharedTable table) {
    return Objects.requireNonNull(shared.get(table));
  }

  @Override
  public Stacked stack(Device device, int logHeight, int logLanes) {
    if (tables.stream().anyMatch(t -> !(t instanceof Packed) && t.logStride(logLanes) > 0)) {
      throw new IllegalArgumentException("Only packed columns can be spread over lanes.");
    }
    Matrix main = device.fill(this, logHeight, logLanes);
    return new Stacked(main, derivation.complete(device, main, this));
  }

  /** A device takes the tables' records one table at a time, and derives after the last. */
  @Override
  public long stagingBytes() {
    long sharedBytes = shared.values().stream().mapToLong(ByteBuffer::capacity).sum();
    long largest = tables.stream().mapToLong(RecordedWitness::stagingBytes).max().orElse(0);
    return Math.max(sharedBytes + largest, derivation.stagingBytes(this));
  }

  @Override
  public Optional<List<List<HostColumn>>> hostColumns() {
    return Optional.empty();
  }

  private static long stagingBytes(Table table) {
    if (table instanceof Recorded recorded) {
      return recorded.records().capacity() + recorded.program().codeBytes();
    }
    return table instanceof Packed packed ? packed.trace().stagingBytes() : 0;
  }
}
