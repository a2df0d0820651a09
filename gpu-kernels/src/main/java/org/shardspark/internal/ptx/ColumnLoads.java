package org.shardspark.internal.ptx;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Ext;

/**
 * Writes the loads of a column's pair of rows, and the value of their line at the thread's point.
 * At X = 0 the first row is read as the second too, so that one piece of code serves all points.
 */
final class ColumnLoads {
  private final Listing out;
  private final ValuePtx values;
  private final Reading reading;
  private final String columnBytes;
  private final String hasSecond;
  private final List<String> pastPoint;

  /** For main and preprocessed columns, where the row would be in column 0. */
  private final List<String> firstRows;

  private final List<String> secondRows;

  ColumnLoads(ValuePtx values, Reading reading, int points) {
    this.reading = reading;
    this.out = values.field().out();
    this.values = values;

    int valueBytes = (reading == Reading.EXT_PAIRS ? Ext.DEGREE : 1) * Integer.BYTES;
    this.columnBytes = out.word("mul.lo.u32", "stride", valueBytes);
    String secondRow = out.word("add.u32", "row", out.word("min.u32", "point", 1));
    this.hasSecond = out.predicate("setp.lt.u32", secondRow, "height");
    this.pastPoint =
        IntStream.range(1, reading == Reading.LANES ? 1 : points - 1)
            .mapToObj(point -> out.predicate("setp.lt.u32", point, "point"))
            .toList();
    String mainBytes = out.address("mad.wide.u32", "main_width", columnBytes, 0);
    List<String> starts = List.of("main", out.address("sub.u64", "preprocessed", mainBytes));
    this.firstRows = offset(starts, "row", valueBytes);
    this.secondRows = offset(starts, secondRow, valueBytes);
  }

  /** Four words for an element of the extension, which is aligned. */
  static Value loadExt(Listing out, String address) {
    Value value = Value.of(Ext.DEGREE, k -> out.newWord());
    out.write(
        "ld.global.nc.v4.u32",
        "{" + String.join(",", value.coefficients()) + "}",
        "[" + address + "]");
    return value;
  }

  static String loadWord(Listing out, String address, int offset) {
    return out.word("ld.global.nc.u32", "[" + address + "+" + offset + "]");
  }

  /** {@code kind} is {@link ChunkShape#MAIN} or {@link ChunkShape#PREPROCESSED}. */
  Value atPoint(int kind, String column) {
    String first = out.address("mad.wide.u32", column, columnBytes, firstRows.get(kind));
    if (reading == Reading.LANES) {
      return Value.of(loadWord(out, first, 0));
    }
    String second = out.address("mad.wide.u32", column, columnBytes, secondRows.get(kind));
    // Folded columns are padded with zero to an even length. Those of the trace are not.
    Value low =
        reading == Reading.BASE_PAIRS ? Value.of(loadWord(out, first, 0)) : loadExt(out, first);
    Value high = reading == Reading.BASE_PAIRS ? loadSecondOrZero(second) : loadExt(out, second);
    Value slope = values.subtract(high, low);
    Value value = values.add(high, slope);
    for (String further : pastPoint) {
      value = value.zip(slope, (a, b) -> values.field().addIf(further, a, b));
    }
    return value;
  }

  private Value loadSecondOrZero(String address) {
    String word = out.word("mov.b32", 0);
    return Value.of(out.write("@" + hasSecond + " ld.global.nc.u32", word, "[" + address + "]"));
  }

  private List<String> offset(List<String> starts, String row, int valueBytes) {
    return starts.stream()
        .map(start -> out.address("mad.wide.u32", row, valueBytes, start))
        .toList();
  }
}
