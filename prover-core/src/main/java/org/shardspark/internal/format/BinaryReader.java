package org.shardspark.internal.format;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;

/** Little-endian fields. Each length is checked against the bytes that remain before it is used. */
public final class BinaryReader {
  private final Field field;
  private final ByteBuffer buffer;

  public BinaryReader(Field field, byte[] bytes) {
    this.field = field;
    this.buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public int u8() {
    return Byte.toUnsignedInt(expecting(1).get());
  }

  /** All 32 bits of a word. */
  public int word() {
    return expecting(Integer.BYTES).getInt();
  }

  public int u32() {
    return size(word());
  }

  public int u64() {
    return size(expecting(Long.BYTES).getLong());
  }

  public int element() {
    int value = word();
    if (!field.isCanonical(value)) {
      throw new MalformedException(
          "the value " + Integer.toUnsignedString(value) + " is outside the field");
    }
    return value;
  }

  public int[] elements(long count) {
    expecting(count * Integer.BYTES);
    int[] values = new int[(int) count];
    for (int i = 0; i < count; i++) {
      values[i] = element();
    }
    return values;
  }

  public Ext ext() {
    return new Ext(field, element(), element(), element(), element());
  }

  public Digest digest() {
    return Digest.read(elements(Digest.LENGTH), 0);
  }

  public byte[] bytes(int length) {
    expecting(length);
    byte[] bytes = new byte[length];
    buffer.get(bytes);
    return bytes;
  }

  public String text(int length) {
    ByteBuffer bytes = expecting(length).slice(buffer.position(), length);
    buffer.position(buffer.position() + length);
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
    } catch (CharacterCodingException e) {
      throw new MalformedException("a chip's name is not UTF-8");
    }
  }

  /** For items of at least one byte. The list grows as they are read. */
  public <T> List<T> list(int count, Supplier<T> item) {
    expecting(count);
    List<T> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(item.get());
    }
    return List.copyOf(items);
  }

  /**
   * Reads a field as if the bytes ended after {@code maxBytes}, which bounds its share of the heap.
   */
  public <T> T within(int maxBytes, Supplier<T> field) {
    int end = buffer.limit();
    buffer.limit(buffer.position() + Math.min(maxBytes, buffer.remaining()));
    T value = field.get();
    buffer.limit(end);
    return value;
  }

  public boolean hasMore() {
    return buffer.hasRemaining();
  }

  public void finish() {
    require(!hasMore(), "it has spare bytes after its last field");
  }

  private ByteBuffer expecting(long bytes) {
    require(bytes <= buffer.remaining(), "it is truncated, or a length in it is wrong");
    return buffer;
  }

  private static int size(long value) {
    require(value >= 0 && value <= Integer.MAX_VALUE, "a size in it is 2^31 or more");
    return (int) value;
  }
}
