package org.shardspark.internal.exchange;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.ExtVector;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.split.Reducer;

/** A member's side of the exchanges with a {@link Hub}. */
public final class Link implements Reducer {
  /** What the manifest calls {@link #waited}. */
  public static final String STEP = "exchange";

  private final Function<int[], Object> hub;
  private final int task;
  private final int size;
  private int sequence;
  private Duration waited = Duration.ZERO;

  /** {@code hub} waits for the answer to a message. */
  public Link(Function<int[], Object> hub, int task, int size) {
    this.hub = hub;
    this.task = task;
    this.size = size;
  }

  @Override
  public Share share() {
    return new Share(task % size, size);
  }

  @Override
  public Ext[] total(Ext[] partialSums) {
    return new ExtVector(KOALA_BEAR, exchange(true, ExtVector.words(List.of(partialSums)))[0])
        .toArray(Ext[]::new);
  }

  @Override
  public List<int[]> gather(int[] words) {
    return List.of(exchange(false, words));
  }

  public int exchanges() {
    return sequence;
  }

  /** The time in exchanges so far, which includes waiting for slower members. */
  public Duration waited() {
    return waited;
  }

  private int[][] exchange(boolean isSum, int[] words) {
    long start = System.nanoTime();
    Object answer = hub.apply(new Message(task, sequence++, isSum, words).encode());
    waited = waited.plusNanos(System.nanoTime() - start);
    if (answer instanceof String refusal) {
      throw new SystemException(refusal, null);
    }
    return (int[][]) answer;
  }
}
