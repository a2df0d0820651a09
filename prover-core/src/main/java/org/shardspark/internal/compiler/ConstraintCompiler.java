package org.shardspark.internal.compiler;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.failure.BadInputException;

/** Cuts a chip's constraints into chunks of register bytecode. */
public final class ConstraintCompiler {
  /**
   * A cut repeats much work if the chunk holds this many of a constraint's operations, and a third.
   */
  private static final int NOTABLE_SHARING = 12;

  private final Chip chip;
  private final ChunkLimits limits;
  private final Dag dag;
  private final List<Chunk> chunks = new ArrayList<>();
  private Schedule open;

  private ConstraintCompiler(Chip chip, ChunkLimits limits) {
    this.chip = chip;
    this.limits = limits;
    this.dag = new Dag(chip.air().field());
    this.open = new Schedule(dag, limits.leafReach());
  }

  /**
   * Chunks whose parts add up to the chip's weighted constraints. Those that are zero as written
   * get no code.
   *
   * @param sweepColumns whether the chunks also add each column times its weight
   */
  public static List<Chunk> compile(Chip chip, ChunkLimits limits, boolean sweepColumns) {
    ConstraintCompiler compiler = new ConstraintCompiler(chip, limits);
    int[] moved = compiler.dag.addAll(chip);
    List<Integer> constraints = chip.air().constraints();
    for (int j = 0; j < constraints.size(); j++) {
      compiler.add(moved[constraints.get(j)], j);
    }
    for (int column = 0; sweepColumns && column < chip.width(); column++) {
      compiler.add(compiler.dag.column(column), constraints.size() + column);
    }
    return List.copyOf(compiler.chunks);
  }

  /** Adds a root to the last chunk if it fits there, and starts a new one otherwise. */
  private void add(int root, int weight) {
    if (dag.is(root, 0)) {
      return;
    }
    Schedule alone = new Schedule(dag, limits.leafReach());
    alone.add(root, weight);
    if (!chunks.isEmpty()) {
      int before = open.operations();
      open.add(root, weight);
      int shared = alone.operations() - (open.operations() - before);
      Chunk grown = open.allocate();
      if (fits(grown, shared >= NOTABLE_SHARING && 3 * shared >= alone.operations())) {
        chunks.set(chunks.size() - 1, grown);
        return;
      }
    }
    Chunk chunk = alone.allocate();
    if (chunk.registers() > Chunk.MAX_REGISTERS) {
      throw new BadInputException(
          "Constraint %d of chip %s needs %d values at once, and the limit is %d. Split it with more columns."
              .formatted(weight, chip, chunk.registers(), Chunk.MAX_REGISTERS));
    }
    chunks.add(chunk);
    open = alone;
  }

  private boolean fits(Chunk chunk, boolean sharesMuch) {
    return sharesMuch
        ? chunk.registers() <= limits.sharingRegisters()
        : chunk.registers() <= limits.registers() && chunk.code().length <= limits.instructions();
  }
}
