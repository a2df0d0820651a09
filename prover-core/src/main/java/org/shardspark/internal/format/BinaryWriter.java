package org.shardspark.internal.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;

/** The counterpart of {@link BinaryReader}. */
public final class BinaryWriter {
  private ByteBuffer buffer;

  public BinaryWriter() {
    this(1 << 12);
  }

  /** It grows past {@code expectedBytes} if it must. */
  public BinaryWriter(int expectedBytes) {
    this.buffer = ByteBuffer.allocate(expectedBytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public void u8(int value) {
    withRoom(1).put((byte) value);
  }

  public void u32(int value) {
    withRoom(Integer.BYTES).putInt(value);
  }

  public void u64(int value) {
    withRoom(Long.BYTES).putLong(value);
  }

  public void u32s(int[] values) {
    ByteBuffer target = withRoom(values.length * Integer.BYTES);
    target.asIntBuffer().put(values);
    target.position(target.position() + values.length * Integer.BYTES);
  }

  public void ext(Ext value) {
    withRoom(Ext.DEGREE * Integer.BYTES)
        .putInt(value.c0())
        .putInt(value.c1())
        .putInt(value.c2())
        .putInt(value.c3());
  }

  public void digest(Digest digest) {
    ByteBuffer target = withRoom(Digest.LENGTH * Integer.BYTES);
    for (int i = 0; i < Digest.LENGTH; i++) {
      target.putInt(digest.word(i));
    }
  }

  public void bytes(byte[] bytes) {
    withRoom(bytes.length).put(bytes);
  }

  public byte[] toByteArray() {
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
