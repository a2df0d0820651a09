package org.shardspark.internal.cuda;

import java.math.BigInteger;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/**
 * Bytes laid out as C++ lays out a struct, an array or a kernel's parameters: each member starts at
 * a multiple of its alignment. Field elements are given canonical and stored in Montgomery form.
 */
public final class Struct {
  public static final int EXT_BYTES = Ext.DEGREE * Integer.BYTES;

  private int[] words = new int[32];
  private int length;

  public int bytes() {
    return length * Integer.BYTES;
  }

  public Struct u32(int value) {
    reserve(1);
    words[length++] = value;
    return this;
  }

  public Struct u32s(int[] values) {
    reserve(values.length);
    System.arraycopy(values, 0, words, length, values.length);
    length += values.length;
    return this;
  }

  public Struct flag(boolean value) {
    return u32(value ? 1 : 0);
  }

  public Struct u64(long value) {
    return pad(Long.BYTES).u32((int) value).u32((int) (value >>> Integer.SIZE));
  }

  /** An integer of 256 bits, which is not negative. */
  public Struct limbs(BigInteger value) {
    pad(4 * Integer.BYTES);
    for (int bit = 0; bit < 256; bit += Integer.SIZE) {
      u32(value.shiftRight(bit).intValue());
    }
    return this;
  }

  public Struct pointer(long address) {
    return u64(address);
  }

  public Struct pointer(Buffer buffer) {
    return pointer(buffer.address());
  }

  public Struct fp(Field field, int canonical) {
    return u32(Montgomery.from(field, canonical));
  }

  public Struct fps(Field field, int[] canonical) {
    return u32s(Arrays.stream(canonical).map(value -> Montgomery.from(field, value)).toArray());
  }

  public Struct ext(Ext value) {
    Field field = value.field();
    return pad(EXT_BYTES)
        .fp(field, value.c0())
        .fp(field, value.c1())
        .fp(field, value.c2())
        .fp(field, value.c3());
  }

  public Struct exts(Ext[] values) {
    reserve(Ext.DEGREE * values.length);
    for (Ext value : values) {
      ext(value);
    }
    return this;
  }

  /** An array of {@code capacity} elements, of which the first are given. */
  public Struct exts(List<Ext> values, int capacity) {
    pad(EXT_BYTES);
    values.forEach(this::ext);
    return u32s(new int[Ext.DEGREE * (capacity - values.size())]);
  }

  /** A member that is a struct with pointers but no extension elements. */
  public Struct member(Struct member) {
    pad(Long.BYTES).reserve(member.length);
    System.arraycopy(member.words, 0, words, length, member.length);
    length += member.length;
    return pad(Long.BYTES);
  }

  /** Ends a struct of this alignment, which is a power of two. */
  public Struct pad(int alignment) {
    int padding = (-bytes() & (alignment - 1)) / Integer.BYTES;
    reserve(padding);
    length += padding;
    return this;
  }

  IntBuffer words() {
    return IntBuffer.wrap(words, 0, length);
  }

  private void reserve(int more) {
    if (length + more > words.length) {
      words = Arrays.copyOf(words, Math.max(2 * words.length, length + more));
    }
  }
}
