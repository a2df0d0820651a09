package org.shardspark.internal.system;

import java.io.IOException;
import java.io.InputStream;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.MalformedException;

/** The Merkle root of the memory in which a run has left its output. */
public interface OutputRoot {
  /** Every output has so many. */
  int outputBytes();

  /**
   * Whether the output lies at its place under this root. Throws {@link MalformedException} if
   * {@code path} is no {@link FileNames#OUTPUT_PATH}.
   */
  boolean opensTo(byte[] output, InputStream path) throws IOException;
}
