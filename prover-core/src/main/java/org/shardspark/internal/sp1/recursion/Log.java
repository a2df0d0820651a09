package org.shardspark.internal.sp1.recursion;

import java.util.Optional;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;

/** The records that a run leaves for one chip, in the order in which a program counts them. */
enum Log {
  BASE("BaseAlu", 3),
  EXT("ExtAlu", 12),
  HINT("MemoryVar", 4),
  SELECT("Select", 5),
  PERMUTE("Poseidon2WideDeg3", 16),
  PREFIX_SUM("PrefixSumChecks", 15),
  MIX("Poseidon2LinearLayer", 16),
  CUBE("Poseidon2SBox", 8),
  CONVERT("ExtFeltConvert", 4),
  PUBLIC("PublicValues", 1);

  final String chip;

  /** How far one entry is from the next, in 32-bit cells. Records are whole 64-bit words. */
  final int stride;

  Log(String chip, int cells) {
    this.chip = chip;
    this.stride = cells + cells % 2;
  }

  /** MemoryConst has none. */
  static Optional<Log> of(Chip chip) {
    return Stream.of(values()).filter(log -> log.chip.equals(chip.name())).findFirst();
  }
}
