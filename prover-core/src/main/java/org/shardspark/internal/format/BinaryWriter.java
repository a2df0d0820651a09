package org.shardspark.internal.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;

/** The counterpart of {@link BinaryReader}. */
final class BinaryWriter {
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 12).order(ByteOrder.LITTLE_ENDIAN);

  void u8(int value) {
    withRoom(1).put((byte) value);
  }

  void u32(int value) {
    withRoom(Integer.BYTES).putInt(value);
  }

  void u64(int value) {
    withRoom(Long.BYTES).putLong(value);
  }

  void ext(Ext value) {
    for (int i = 0; i < Ext.DEGREE; i++) {
      u32(value.coefficient(i));
    }
  }

  void digest(Digest digest) {
    for (int i = 0; i < Digest.LENGTH; i++) {
      u32(digest.word(i));
    }
  }

  void bytes(byte[] bytes) {
    withRoom(bytes.length).put(bytes);
  }

  byte[] toByteArray() {
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private ByteBuffer withRoom(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer =
          ByteBuffer.allocate(2 * buffer.capacity() + bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.flip());
    }
    return buffer;
  }
}
