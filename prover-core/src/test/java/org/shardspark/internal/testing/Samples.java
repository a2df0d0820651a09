package org.shardspark.internal.testing;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.multilinear.Point;

/** Seeded field elements. One cell in eight is an extreme, where lazy reductions overflow. */
public final class Samples {
  private final Field field;
  private final int[] extremes;
  private final Random random;

  public Samples(Field field, long seed) {
    this.field = field;
    this.extremes = new int[] {0, 1, field.p() / 2, field.p() - 1};
    this.random = new Random(seed);
  }

  public Field field() {
    return field;
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public int cell() {
    return below(8) == 0 ? extremes[below(extremes.length)] : below(field.p());
  }

  public int[] cells(int count) {
    return IntStream.range(0, count).map(i -> cell()).toArray();
  }

  public Ext ext() {
    return new Ext(field, cell(), cell(), cell(), cell());
  }

  public Ext[] exts(int count) {
    return Stream.generate(this::ext).limit(count).toArray(Ext[]::new);
  }

  public Point point(int dimension) {
    return new Point(field, List.of(exts(dimension)));
  }
}
