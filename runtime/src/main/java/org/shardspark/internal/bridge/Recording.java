package org.shardspark.internal.bridge;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Witness;

/** A shard that a bridge has recorded, and holds in its memory. */
public final class Recording {
  private static final int BYTES_A_READ = 1 << 21;

  private final Answer.Records header;
  private final Runnable whenCopied;

  Recording(Answer.Records header, Runnable whenCopied) {
    this.header = header;
    this.whenCopied = whenCopied;
  }

  /** What {@link #read} asks for. The bridge keeps it below 2 GiB. */
  public int bytes() {
    return Math.toIntExact(
        header.sharedBytes()
            + header.recorded().stream().mapToLong(Answer.Records.Table::bytes).sum()
            + Integer.BYTES * header.packed().stream().mapToLong(PackedTable::words).sum());
  }

  /** Asks {@code allocate} once for a buffer, which must last as long as the witness. */
  public Witness read(Assembler assembler, IntFunction<ByteBuffer> allocate) {
    ByteBuffer buffer = allocate.apply(bytes()).slice(0, bytes());
    copyTo(buffer);
    whenCopied.run();
    List<Assembler.Records> recorded = new ArrayList<>();
    int next = header.sharedBytes();
    for (Answer.Records.Table table : header.recorded()) {
      ByteBuffer words = buffer.slice(next, table.bytes());
      recorded.add(new Assembler.Records(table.chip(), table.program(), table.height(), words));
      next += table.bytes();
    }
    ByteBuffer cells = buffer.slice(next, buffer.capacity() - next).order(ByteOrder.LITTLE_ENDIAN);
    PackedTrace filled = new PackedTrace(header.publicValues(), header.packed(), cells);
    return assembler.assemble(recorded, buffer.slice(0, header.sharedBytes()), filled);
  }

  /** No thread writes to the buffer once this has ended, even by a failure. */
  private void copyTo(ByteBuffer buffer) {
    try (FileChannel file = FileChannel.open(Path.of(header.file()))) {
      List<IOException> failures =
          IntStream.range(0, (buffer.capacity() - 1) / BYTES_A_READ + 1)
              .parallel()
              .mapToObj(piece -> copy(file, buffer, piece * BYTES_A_READ))
              .flatMap(Optional::stream)
              .toList();
      if (!failures.isEmpty()) {
        throw failures.get(0);
      }
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("The task was interrupted.");
      }
      throw new SystemException(
          "The shard in the bridge's memory cannot be read (%s). The bridge must be alive, and in the executor's /proc."
              .formatted(e),
          e);
    }
  }

  private static Optional<IOException> copy(FileChannel file, ByteBuffer buffer, int start) {
    ByteBuffer piece = buffer.slice(start, Math.min(BYTES_A_READ, buffer.capacity() - start));
    try {
      while (piece.hasRemaining()) {
        if (file.read(piece, (long) start + piece.position()) < 0) {
          return Optional.of(new EOFException());
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }
}
