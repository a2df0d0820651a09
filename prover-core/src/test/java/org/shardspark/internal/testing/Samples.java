package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;

/** Seeded field elements. One cell in eight is an extreme, where lazy reductions overflow. */
public final class Samples {
  private static final int[] EXTREMES = {0, 1, KOALA_BEAR.p() / 2, KOALA_BEAR.p() - 1};

  private final Random random;

  public Samples(long seed) {
    this.random = new Random(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public int cell() {
    return below(8) == 0 ? EXTREMES[below(EXTREMES.length)] : below(KOALA_BEAR.p());
  }

  public int[] cells(int count) {
    return IntStream.range(0, count).map(i -> cell()).toArray();
  }

  public Ext ext() {
    return new Ext(KOALA_BEAR, cell(), cell(), cell(), cell());
  }

  public Ext[] exts(int count) {
    return Stream.generate(this::ext).limit(count).toArray(Ext[]::new);
  }

  public Point point(int dimension) {
    return new Point(KOALA_BEAR, List.of(exts(dimension)));
  }
}
