package org.shardspark.internal.system;

import java.nio.ByteBuffer;
import java.util.List;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Witness;

/**
 * Makes witnesses from what a bridge has recorded of some chips, and has filled of the others. It
 * keeps its row programs, and several threads may use it at once.
 */
public interface Assembler {
  /**
   * The records of one table.
   *
   * @param program the name of the row program that reads them
   */
  record Records(String chip, String program, int height, ByteBuffer words) {}

  /**
   * The witness reads the buffers for as long as it is used.
   *
   * @param shared words that the rows of any table may read
   */
  Witness assemble(List<Records> recorded, ByteBuffer shared, PackedTrace filled);
}
