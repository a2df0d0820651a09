package org.shardspark.internal.field;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** A list of fixed size that holds its elements' coefficients, and no object for each. */
public final class ExtVector extends AbstractList<Ext> implements RandomAccess {
  private final Field field;
  private final int[] words;

  /** All zero. */
  public ExtVector(Field field, int size) {
    this(field, new int[size * Ext.DEGREE]);
  }

  /** A view of the elements' coefficients. */
  public ExtVector(Field field, int[] words) {
    this.field = field;
    this.words = words;
  }

  /** The coefficients of one element after another. */
  public static int[] words(List<Ext> values) {
    int[] words = new int[values.size() * Ext.DEGREE];
    for (int i = 0; i < values.size(); i++) {
      put(words, i, values.get(i));
    }
    return words;
  }

  @Override
  public int size() {
    return words.length / Ext.DEGREE;
  }

  @Override
  public Ext get(int index) {
    return field.ext(words, index * Ext.DEGREE);
  }

  public void put(int index, Ext value) {
    put(words, index, value);
  }

  private static void put(int[] words, int index, Ext value) {
    int offset = index * Ext.DEGREE;
    words[offset] = value.c0();
    words[offset + 1] = value.c1();
    words[offset + 2] = value.c2();
    words[offset + 3] = value.c3();
  }
}
