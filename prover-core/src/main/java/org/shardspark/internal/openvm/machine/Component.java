package org.shardspark.internal.openvm.machine;

import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;

/**
 * A chip with what OpenVM's key says of it. Its main columns are the common ones. Its preprocessed
 * columns are the fixed parts: those that OpenVM calls preprocessed, then each cached part.
 *
 * @param id its place in the machine
 * @param readsNext whether a proof opens the next row of its columns
 */
public record Component(
    int id,
    Chip chip,
    List<Integer> cachedWidths,
    int publicValues,
    boolean required,
    boolean readsNext) {
  /** Whether it has a fixed part that is not a cached one. */
  public boolean isPreprocessed() {
    return uncachedWidth() > 0;
  }

  /** Each fixed part has a commitment of its own. */
  public List<Integer> fixedWidths() {
    return Stream.concat(Stream.of(uncachedWidth()).filter(w -> w > 0), cachedWidths.stream())
        .toList();
  }

  /** The common part, then the fixed ones. */
  public List<Integer> partWidths() {
    return Stream.concat(Stream.of(chip.mainWidth()), fixedWidths().stream()).toList();
  }

  private int uncachedWidth() {
    return chip.preprocessedWidth() - cachedWidths.stream().mapToInt(Integer::intValue).sum();
  }
}
