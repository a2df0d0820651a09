package org.shardspark.internal.sp1.derive;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.derive.CountingRule;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.trace.HostColumn;

/** Where SP1's three fixed tables count a tuple. Each chip's first lookup has its bus. */
final class LookupTables {
  private static final Affine ZERO = Affine.of(0);
  private static final int BYTE_ROWS = 1 << 16;
  private static final int RANGE_OPCODE = 6;
  private static final int MAX_RANGE_BITS = 16;
  private static final int INSTRUCTION_BYTES = 4;

  private LookupTables() {}

  /** (opcode, result, b, c) is counted on row 256·b + c, in the opcode's column. */
  static CountingRule ofBytes(Chip chip) {
    return rule(
        chip,
        ZERO,
        Affine.column(0),
        new Affine(0, new int[] {2, 3}, new int[] {256, 1}),
        IntStream.range(0, chip.mainWidth())
            .mapToObj(opcode -> new Span(opcode * BYTE_ROWS, BYTE_ROWS))
            .toList());
  }

  /** (6, value, bits, 0) shares the bus of bytes, and is counted on row 2^bits + value. */
  static CountingRule ofRanges(Chip chip) {
    return rule(
        chip,
        new Affine(KOALA_BEAR.negate(RANGE_OPCODE), new int[] {0}, new int[] {1}),
        Affine.column(2),
        Affine.column(1),
        IntStream.rangeClosed(0, MAX_RANGE_BITS)
            .mapToObj(bits -> new Span(1 << bits, 1 << bits))
            .toList());
  }

  /**
   * A fetch and the {@code preprocessed} columns begin with the three 16-bit limbs of a pc. It is
   * counted on row (pc − the first pc) / 4, which is below p and so may be computed in the field.
   */
  static CountingRule ofInstructions(Chip chip, List<? extends HostColumn> preprocessed) {
    int[] limbs = {0, 1, 2};
    int[] weights = new int[limbs.length];
    int constant = 0;
    for (int limb : limbs) {
      weights[limb] = KOALA_BEAR.divide(KOALA_BEAR.power(1 << 16, limb), INSTRUCTION_BYTES);
      int first = KOALA_BEAR.multiply(weights[limb], preprocessed.get(limb).get(0));
      constant = KOALA_BEAR.subtract(constant, first);
    }
    Span rows = new Span(0, preprocessed.get(0).height());
    return rule(chip, ZERO, ZERO, new Affine(constant, limbs, weights), List.of(rows));
  }

  private static CountingRule rule(
      Chip chip, Affine guard, Affine part, Affine offset, List<Span> parts) {
    return new CountingRule(
        chip.name(), chip.air().lookups().get(0).bus(), guard, part, offset, parts);
  }
}
