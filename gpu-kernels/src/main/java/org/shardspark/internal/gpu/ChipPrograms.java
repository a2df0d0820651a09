package org.shardspark.internal.gpu;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.compiler.Chunk;
import org.shardspark.internal.compiler.ChunkLimits;
import org.shardspark.internal.compiler.ConstraintCompiler;

/** Each chip's constraints, compiled once for as long as its machine is in use. */
final class ChipPrograms {
  /** Up to this width, a sweep of its own would cost a chip more than its assertions do. */
  private static final int NARROW = 16;

  /**
   * @param sweepsInline whether the chunks also add each column times its weight
   * @param bytecode one entry for each chunk
   */
  record Program(boolean sweepsInline, List<Chunk> chunks, List<int[]> bytecode) {}

  private final Map<Chip, Program> programs = Collections.synchronizedMap(new WeakHashMap<>());

  Program of(Chip chip) {
    return programs.computeIfAbsent(chip, ChipPrograms::compile);
  }

  private static Program compile(Chip chip) {
    boolean narrow = chip.width() <= NARROW;
    List<Chunk> chunks = ConstraintCompiler.compile(chip, ChunkLimits.DEFAULT, narrow);
    return new Program(narrow, chunks, chunks.stream().map(Bytecode::of).toList());
  }
}
