package org.shardspark.internal.bridge;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Witness;

/** A shard that a bridge has recorded, and is about to send. */
public final class Recording {
  private final Bridge bridge;
  private final Answer.Records header;

  Recording(Bridge bridge, Answer.Records header) {
    this.bridge = bridge;
    this.header = header;
  }

  /** What {@link #read} asks for. The bridge keeps it below 2 GiB. */
  public int bytes() {
    return Math.toIntExact(recordBytes() + header.traceBytes());
  }

  /** Asks {@code allocate} once for a buffer, which must last as long as the witness. */
  public Witness read(Field field, Assembler assembler, IntFunction<ByteBuffer> allocate) {
    ByteBuffer buffer = allocate.apply(bytes());
    bridge.readBody(buffer.slice(0, recordBytes()));
    List<Assembler.Records> recorded = new ArrayList<>();
    int next = header.sharedBytes();
    for (Answer.Records.Table table : header.tables()) {
      ByteBuffer words = buffer.slice(next, table.bytes());
      recorded.add(new Assembler.Records(table.chip(), table.program(), table.height(), words));
      next += table.bytes();
    }
    PackedTrace filled = bridge.someTables(field, bytes -> buffer.slice(recordBytes(), bytes));
    return assembler.assemble(recorded, buffer.slice(0, header.sharedBytes()), filled);
  }

  private int recordBytes() {
    return header.sharedBytes()
        + header.tables().stream().mapToInt(Answer.Records.Table::bytes).sum();
  }
}
