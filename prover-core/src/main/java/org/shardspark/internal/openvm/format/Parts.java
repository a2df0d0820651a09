package org.shardspark.internal.openvm.format;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.MalformedException;

/**
 * Byte strings in a message about a tree. Each follows its length, and is padded to whole words.
 */
public final class Parts {
  private Parts() {}

  /** Two results, end to end, are that of both lists. */
  public static ByteBuffer join(List<byte[]> parts) {
    int bytes = parts.stream().mapToInt(part -> Integer.BYTES + padded(part.length)).sum();
    ByteBuffer all = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (byte[] part : parts) {
      all.putInt(part.length)
          .put(all.position(), part)
          .position(all.position() + padded(part.length));
    }
    return all.flip();
  }

  /** Throws {@link MalformedException} if one is cut short. */
  public static List<byte[]> split(ByteBuffer message) {
    byte[] bytes = new byte[message.remaining()];
    message.duplicate().get(bytes);
    BinaryReader in = new BinaryReader(BABY_BEAR, bytes);
    List<byte[]> parts = new ArrayList<>();
    while (in.hasMore()) {
      int length = in.u32();
      parts.add(in.bytes(length));
      byte[] unused = in.bytes(padded(length) - length);
    }
    return parts;
  }

  private static int padded(int length) {
    return (int) Bits.roundUp(length, Integer.BYTES);
  }
}
