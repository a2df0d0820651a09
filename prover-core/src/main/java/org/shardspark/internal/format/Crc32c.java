package org.shardspark.internal.format;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The checksum of files that only a run or an executor reads again. */
public final class Crc32c {
  private Crc32c() {}

  /** Of what remains of the buffer, whose position stays. */
  public static int of(ByteBuffer bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes.duplicate());
    return (int) sum.getValue();
  }
}
