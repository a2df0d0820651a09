package org.shardspark.internal.cpu.merkle;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Searches for grinding witnesses in order, a batch at a time. */
final class Grinder {
  private static final int WITNESSES_PER_BATCH = 1 << 14;

  private Grinder() {}

  static int leastWitness(Workers workers, GrindingPuzzle puzzle) {
    OptionalInt least =
        puzzle.hashing() instanceof Poseidon2 ? inVectors(puzzle) : onThreads(workers, puzzle);
    return least.orElseThrow(
        () ->
            new BadInputException(
                "No field element grinds %d bits. Give the machine fewer."
                    .formatted(puzzle.bits())));
  }

  private static OptionalInt inVectors(GrindingPuzzle puzzle) {
    Field field = puzzle.hashing().field();
    Poseidon2Batch batch = Poseidon2Batch.of(field);
    int mask = (1 << puzzle.bits()) - 1;
    for (int first = 0; first < field.p(); first += Poseidon2Batch.SIZE) {
      int count = Math.min(Poseidon2Batch.SIZE, field.p() - first);
      for (int word = 0; word < Poseidon2.WIDTH; word++) {
        Arrays.fill(batch.word(word), puzzle.state()[word]);
      }
      for (int i = 0; i < count; i++) {
        batch.word(puzzle.place())[i] = first + i;
      }
      batch.permute(count);
      for (int i = 0; i < count; i++) {
        if ((batch.canonical(batch.word(GrindingPuzzle.SAMPLED)[i]) & mask) == 0) {
          return OptionalInt.of(first + i);
        }
      }
    }
    return OptionalInt.empty();
  }

  private static OptionalInt onThreads(Workers workers, GrindingPuzzle puzzle) {
    int p = puzzle.hashing().field().p();
    AtomicInteger least = new AtomicInteger(p);
    for (int first = 0; first < least.get(); first += WITNESSES_PER_BATCH) {
      int start = first;
      workers.forEach(
          WITNESSES_PER_BATCH,
          () ->
              i -> {
                if (start + i < least.get() && puzzle.isSolvedBy(start + i)) {
                  least.accumulateAndGet(start + i, Math::min);
                }
              });
    }
    return least.get() < p ? OptionalInt.of(least.get()) : OptionalInt.empty();
  }
}
