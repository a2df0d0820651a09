package org.shardspark.internal.sp1.chain;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The parts of a RISC-V shard's public values that are derived, or read across shards. */
public enum PublicField {
  PREVIOUS_OUTPUT_DIGEST(0, 32),
  OUTPUT_DIGEST(32, 32),
  PREVIOUS_DEFERRED_DIGEST(64, 8),
  DEFERRED_DIGEST(72, 8),
  START_PC(80, 3),
  NEXT_PC(83, 3),
  PREVIOUS_EXIT_CODE(86, 1),
  EXIT_CODE(87, 1),
  EXECUTION_FLAG(88, 1),
  PREVIOUS_INITIALISED_ADDRESS(89, 3),
  LAST_INITIALISED_ADDRESS(92, 3),
  PREVIOUS_FINALISED_ADDRESS(95, 3),
  LAST_FINALISED_ADDRESS(98, 3),
  PREVIOUS_INITIALISED_PAGE(101, 3),
  LAST_INITIALISED_PAGE(104, 3),
  PREVIOUS_FINALISED_PAGE(107, 3),
  LAST_FINALISED_PAGE(110, 3),
  INITIAL_TIMESTAMP(113, 4),
  LAST_TIMESTAMP(117, 4),
  GLOBAL_COUNT(129, 1),
  GLOBAL_SUM(130, 14),
  PREVIOUS_COMMIT_FLAG(144, 1),
  COMMIT_FLAG(145, 1),
  PREVIOUS_DEFERRED_COMMIT_FLAG(146, 1),
  DEFERRED_COMMIT_FLAG(147, 1),
  FIRST_EXECUTION_FLAG(150, 1),
  UNTRUSTED_PROGRAMS_FLAG(151, 1),
  NONCE(152, 4);

  /** The length of SP1's whole layout. */
  public static final int COUNT = 160;

  private final int offset;
  private final int length;

  PublicField(int offset, int length) {
    this.offset = offset;
    this.length = length;
  }

  /** A view of this field's elements. */
  public List<Integer> of(List<Integer> publicValues) {
    return publicValues.subList(offset, offset + length);
  }

  public List<Integer> zero() {
    return Collections.nCopies(length, 0);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
