package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.Stack;

/**
 * A table's columns at the zerocheck's point, numbered as in {@link Chip}.
 *
 * @param next zeros for a chip that does not read its next row
 */
public record ColumnValues(List<Ext> own, List<Ext> next) {
  /** One for each table, from its openings, part by part. */
  public static List<ColumnValues> of(SegmentShape shape, List<List<List<Ext>>> openings) {
    return IntStream.range(0, openings.size())
        .mapToObj(t -> ofParts(shape.tables().get(t).component(), openings.get(t)))
        .toList();
  }

  private static ColumnValues ofParts(Component component, List<List<Ext>> parts) {
    List<Ext> all = parts.stream().flatMap(List::stream).toList();
    if (!component.readsNext()) {
      return new ColumnValues(all, Collections.nCopies(all.size(), BABY_BEAR.zero()));
    }
    IntFunction<List<Ext>> side =
        first -> IntStream.range(0, all.size() / 2).mapToObj(c -> all.get(2 * c + first)).toList();
    return new ColumnValues(side.apply(0), side.apply(1));
  }

  /** As a proof has them. */
  public List<List<Ext>> parts(Component component) {
    List<List<Ext>> parts = new ArrayList<>();
    int column = 0;
    for (int width : component.partWidths()) {
      List<Ext> part = new ArrayList<>();
      for (int end = column + width; column < end; column++) {
        part.add(own.get(column));
        if (component.readsNext()) {
          part.add(next.get(column));
        }
      }
      parts.add(part);
    }
    return parts;
  }

  /** Both values of each column, commitment by commitment. */
  public static List<Ext> inStackOrder(SegmentShape shape, List<ColumnValues> tables) {
    List<Ext> values = new ArrayList<>();
    for (Stack stack : shape.commitments()) {
      for (Stack.Part part : stack.parts()) {
        for (int c = part.firstColumn(); c < part.firstColumn() + part.width(); c++) {
          values.add(tables.get(part.table()).own().get(c));
          values.add(tables.get(part.table()).next().get(c));
        }
      }
    }
    return values;
  }
}
