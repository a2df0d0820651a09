package org.shardspark.internal.gpu.constraints;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.compiler.Chunk;
import org.shardspark.internal.compiler.ChunkLimits;
import org.shardspark.internal.compiler.ConstraintCompiler;
import org.shardspark.internal.gpu.jit.WeakMemo;
import org.shardspark.internal.ptx.ChunkShape;

/** Each chip's constraints, compiled once for as long as its machine is in use. */
public final class ChipPrograms {
  /** Up to this width, a sweep of its own would cost a chip more than its assertions do. */
  private static final int NARROW = 16;

  /** Compiled for the extension, 256 instructions about fill a multiprocessor's cache for code. */
  private static final ChunkLimits LIMITS = ChunkLimits.DEFAULT.withInstructions(256);

  /** One chunk. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Part(ChunkShape shape, int registers, int[] bytecode) {}

  /**
   * With {@code sweepsInline}, the chunks also add each column times its weight.
   *
   * @param distinctInstructions in all of its different shapes, each of which takes a kernel
   */
  public record Program(boolean sweepsInline, List<Part> parts, int distinctInstructions) {}

  private final WeakMemo<Chip, Program> programs = new WeakMemo<>(chip -> compile(chip, false));
  private final WeakMemo<Chip, Program> sweeping = new WeakMemo<>(chip -> compile(chip, true));

  /** Equal shapes are one object, so comparing them takes no time. */
  private final Map<ChunkShape, ChunkShape> shapes = new ConcurrentHashMap<>();

  public Program of(Chip chip) {
    return chip.width() <= NARROW ? sweeping.get(chip) : withoutSweep(chip);
  }

  public Program withoutSweep(Chip chip) {
    return programs.get(chip);
  }

  private Program compile(Chip chip, boolean sweeps) {
    List<Chunk> chunks = ConstraintCompiler.compile(chip, LIMITS, sweeps);
    List<Part> parts = chunks.stream().map(chunk -> part(chip, chunk)).toList();
    int distinct =
        parts.stream().map(Part::shape).distinct().mapToInt(ChunkShape::instructions).sum();
    return new Program(sweeps, parts, distinct);
  }

  private Part part(Chip chip, Chunk chunk) {
    ChunkShape shape = shapes.computeIfAbsent(ChunkShape.of(chunk, chip.mainWidth()), same -> same);
    return new Part(shape, chunk.registers(), Bytecode.of(chip.air().field(), chunk));
  }
}
