package org.shardspark.internal.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Packs columns of field elements, each to the bits that its largest cell needs. */
public final class TracePacker {
  /** One chip's columns, which have one height. */
  public record Table(String chip, List<int[]> columns) {}

  private TracePacker() {}

  /** {@code tables} are in the order that their proof system asks for. */
  public static PackedTrace pack(List<Integer> publicValues, List<Table> tables) {
    List<PackedTable> packed = tables.stream().map(TracePacker::layOut).toList();
    long words = packed.stream().mapToLong(PackedTable::words).sum();
    ByteBuffer body =
        ByteBuffer.allocate(Math.toIntExact(words * Integer.BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    IntBuffer target = body.asIntBuffer();
    for (int i = 0; i < tables.size(); i++) {
      for (int column = 0; column < packed.get(i).width(); column++) {
        put(tables.get(i).columns().get(column), packed.get(i).columnBits().get(column), target);
      }
    }
    return new PackedTrace(List.copyOf(publicValues), packed, body);
  }

  private static PackedTable layOut(Table table) {
    int height = table.columns().get(0).length;
    if (table.columns().stream().anyMatch(column -> column.length != height)) {
      throw new IllegalArgumentException("The columns of " + table.chip() + " differ in height");
    }
    return new PackedTable(
        table.chip(), height, table.columns().stream().map(TracePacker::bits).toList());
  }

  private static int bits(int[] column) {
    int union = Arrays.stream(column).reduce(0, (a, b) -> a | b);
    return PackedTable.storedBits(Integer.SIZE - Integer.numberOfLeadingZeros(union));
  }

  private static void put(int[] column, int bits, IntBuffer target) {
    long window = 0;
    int held = 0;
    for (int cell : column) {
      window |= Integer.toUnsignedLong(cell) << held;
      held += bits;
      if (held >= Integer.SIZE) {
        target.put((int) window);
        window >>>= Integer.SIZE;
        held -= Integer.SIZE;
      }
    }
    if (held > 0) {
      target.put((int) window);
    }
  }
}
