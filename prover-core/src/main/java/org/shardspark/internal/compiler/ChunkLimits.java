package org.shardspark.internal.compiler;

/**
 * Where the compiler cuts. The limits are aims: a constraint that is past them alone still gets a
 * chunk, of up to {@link Chunk#MAX_REGISTERS} registers.
 *
 * @param registers the most that a chunk grows to
 * @param sharingRegisters the most that it grows to when a cut would repeat much work
 * @param instructions the longest that it grows when a cut would repeat little
 * @param leafReach how many instructions a loaded leaf is kept for without being used
 */
public record ChunkLimits(int registers, int sharingRegisters, int instructions, int leafReach) {
  public static final ChunkLimits DEFAULT = new ChunkLimits(32, 128, 512, 64);

  public ChunkLimits withInstructions(int most) {
    return new ChunkLimits(registers, sharingRegisters, most, leafReach);
  }
}
