package org.shardspark.internal.format;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedTable;

/** The header of a trace file. {@code checksums} has the CRC-32 of each block of the body. */
public record TraceHeader(
    List<Integer> publicValues, List<PackedTable> tables, List<Integer> checksums) {
  static TraceHeader decode(Field field, byte[] bytes) {
    BinaryReader in = new BinaryReader(field, bytes);
    TraceHeader header =
        new TraceHeader(
            in.list(in.u32(), in::element),
            in.list(in.u32(), () -> decodeTable(in)),
            in.list(in.u32(), in::word));
    in.finish();
    return header;
  }

  byte[] encode() {
    BinaryWriter out = new BinaryWriter();
    out.u32(publicValues.size());
    publicValues.forEach(out::u32);
    out.u32(tables.size());
    for (PackedTable table : tables) {
      byte[] name = table.chip().getBytes(StandardCharsets.UTF_8);
      out.u32(name.length);
      out.bytes(name);
      out.u32(table.height());
      out.u32(table.width());
      table.columnBits().forEach(out::u8);
    }
    out.u32(checksums.size());
    checksums.forEach(out::u32);
    return out.toByteArray();
  }

  public List<String> chips() {
    return tables.stream().map(PackedTable::chip).toList();
  }

  public void requireNoPublicValues() {
    require(publicValues.isEmpty(), "it has public values, as only a shard may");
  }

  public void requireWidth(int index, int width) {
    PackedTable table = tables.get(index);
    require(
        table.width() == width,
        "chip " + table.chip() + " has " + table.width() + " columns in place of " + width);
  }

  long bodyBytes() {
    return Integer.BYTES * tables.stream().mapToLong(PackedTable::words).sum();
  }

  private static PackedTable decodeTable(BinaryReader in) {
    PackedTable table = new PackedTable(in.text(in.u32()), in.u32(), in.list(in.u32(), in::u8));
    require(
        table.columnBits().stream().allMatch(bits -> bits == PackedTable.storedBits(bits)),
        "chip " + table.chip() + " has a column of 31 or over 32 bits");
    return table;
  }
}
