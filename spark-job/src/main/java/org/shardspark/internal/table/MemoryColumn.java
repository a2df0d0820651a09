package org.shardspark.internal.table;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.shardspark.internal.failure.BadInputException;

/** A column in the driver's memory. {@code cells} may throw {@link BadCell}. */
public record MemoryColumn(String name, int height, IntToLongFunction cells) {
  private static final Pattern NUMPY_TYPE =
      Pattern.compile("([<>|])([iu][1248]|f[48]|b1|[SU][1-9]\\d{0,5})");

  /** {@code type} is a type string of NumPy's array interface. */
  public static MemoryColumn ofBytes(String name, byte[] bytes, String type) {
    Matcher parts = NUMPY_TYPE.matcher(type);
    if (!parts.matches()) {
      throw new BadInputException(
          "Column %s has the type %s. Give integers, floats, booleans or text, such as <i8."
              .formatted(Header.quote(name), Header.quote(type)));
    }
    boolean bigEndian = parts.group(1).equals(">");
    String kind = parts.group(2);
    int size = Integer.parseInt(kind.substring(1)) * (kind.startsWith("U") ? Integer.BYTES : 1);
    if (bytes.length % size != 0) {
      throw new BadInputException(
          "Column %s has %s bytes, and a cell of type %s has %s. Give whole cells."
              .formatted(Header.quote(name), bytes.length, type, size));
    }
    ByteBuffer buffer =
        ByteBuffer.wrap(bytes).order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    Charset wide = Charset.forName(bigEndian ? "UTF-32BE" : "UTF-32LE");
    IntToLongFunction atOffset =
        switch (kind) {
          case "i1" -> buffer::get;
          case "i2" -> buffer::getShort;
          case "i4" -> buffer::getInt;
          case "i8" -> buffer::getLong;
          case "u1" -> at -> Byte.toUnsignedLong(buffer.get(at));
          case "u2" -> at -> Short.toUnsignedLong(buffer.getShort(at));
          case "u4" -> at -> Integer.toUnsignedLong(buffer.getInt(at));
          case "u8" -> at -> Cells.ofUnsigned(buffer.getLong(at));
          case "f4" -> at -> Cells.ofFloat(buffer.getFloat(at));
          case "f8" -> at -> Cells.ofDouble(buffer.getDouble(at));
          case "b1" -> at -> buffer.get(at) == 0 ? 0 : 1;
          default -> text(bytes, size, kind.startsWith("U") ? wide : StandardCharsets.UTF_8);
        };
    return new MemoryColumn(name, bytes.length / size, row -> atOffset.applyAsLong(row * size));
  }

  private static IntToLongFunction text(byte[] bytes, int size, Charset charset) {
    return at -> TextCells.read(StringUtils.stripEnd(new String(bytes, at, size, charset), "\0"));
  }
}
