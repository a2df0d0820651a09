package org.shardspark.internal.format;

import static org.shardspark.internal.format.MalformedException.requireRange;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.shardspark.internal.air.Chip;

/** The sizes that bound the work and the memory of a machine of any proof system. */
public final class Limits {
  public static final int MAX_CHIPS = 1 << 10;
  public static final int MAX_COLUMNS = 1 << 18;
  public static final int MAX_TUPLE = 1023;
  public static final int MAX_PUBLIC_VALUES = 1 << 12;
  public static final int MAX_QUERIES = 1 << 10;
  public static final int MAX_GRINDING_BITS = 24;

  public static final int MAX_NAME_BYTES = 255;
  private static final int MAX_LOOKUPS = 1 << 17;

  private Limits() {}

  public static void checkChips(List<Chip> chips, int leastLookups) {
    requireRange("the number of chips", chips.size(), 1, MAX_CHIPS);
    for (Chip chip : chips) {
      int nameBytes = chip.name().getBytes(StandardCharsets.UTF_8).length;
      requireRange("the length of a chip's name", nameBytes, 1, MAX_NAME_BYTES);
      requireRange("mainWidth of chip " + chip, chip.mainWidth(), 1, MAX_COLUMNS);
      requireRange("preprocessedWidth of chip " + chip, chip.preprocessedWidth(), 0, MAX_COLUMNS);
    }
    int columns = chips.stream().mapToInt(Chip::width).sum();
    requireRange("the number of columns", columns, 1, MAX_COLUMNS);
    int lookups = chips.stream().mapToInt(chip -> chip.air().lookups().size()).sum();
    requireRange("the number of lookups", lookups, leastLookups, MAX_LOOKUPS);
  }
}
