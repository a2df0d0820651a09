package org.shardspark.internal.compiler;

/** The instructions of {@link Chunk}. The kernels use the same ordinals. */
public enum Opcode {
  LOAD_LEAF,
  LOAD_CONSTANT,
  LOAD_PUBLIC,
  ADD,
  SUBTRACT,
  MULTIPLY,
  NEGATE;

  /** A load has an immediate in the place of source registers. */
  public boolean isLoad() {
    return this == LOAD_LEAF || this == LOAD_CONSTANT || this == LOAD_PUBLIC;
  }
}
