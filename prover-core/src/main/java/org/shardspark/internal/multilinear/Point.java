package org.shardspark.internal.multilinear;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** A point of a multilinear polynomial. Coordinate 0 stands for the top bit of an index. */
public record Point(Field field, List<Ext> coordinates) {

  public Point {
    coordinates = List.copyOf(coordinates);
  }

  /** From the coordinates for bit 0, bit 1, … of an index. */
  public static Point ofBits(Field field, List<Ext> lowestFirst) {
    List<Ext> coordinates = new ArrayList<>(lowestFirst);
    Collections.reverse(coordinates);
    return new Point(field, coordinates);
  }

  public int dimension() {
    return coordinates.size();
  }

  public Ext get(int index) {
    return coordinates.get(index);
  }

  /** The coordinate for bit {@code bit} of an index, counted from the lowest; zero past the top. */
  public Ext forBit(int bit) {
    return bit < dimension() ? get(dimension() - 1 - bit) : field.zero();
  }

  public Point first(int count) {
    return new Point(field, coordinates.subList(0, count));
  }

  public Point last(int count) {
    return new Point(field, coordinates.subList(dimension() - count, dimension()));
  }

  public Point withoutLast(int count) {
    return first(dimension() - count);
  }

  public Point append(Ext coordinate) {
    List<Ext> longer = new ArrayList<>(coordinates);
    longer.add(coordinate);
    return new Point(field, longer);
  }
}
