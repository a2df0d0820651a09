package org.shardspark.internal.sp1.recursion;

/**
 * The instructions of a recursion program, in the order of their numbers. Unless it says otherwise,
 * an instruction's number is followed by its row in its {@link Log}, and by the slots of its inputs
 * and then of its outputs. A slot is a word of memory, or the first of an extension element's four.
 */
enum Op {
  ADD,
  SUBTRACT,
  MULTIPLY,
  /** 0/0 is 1, and any other division by zero fails. That is how a program asserts. */
  DIVIDE,
  ADD_EXT,
  SUBTRACT_EXT,
  MULTIPLY_EXT,
  DIVIDE_EXT,
  /** A slot and its value. It has no row. */
  CONSTANT,
  CONSTANT_EXT,
  /** Reads a bit and two elements, and writes those, swapped if the bit is 1. */
  SELECT,
  /** Poseidon2, on 16 elements. */
  PERMUTE,
  /** A row, the number of the first input, a count, and so many slots, doubled, plus 1 if wide. */
  INPUT,
  /** One coefficient of an extension element, whose index comes last. */
  COPY,
  /** The same for one bit of an element. */
  BIT,
  /** Two points of the septic curve, with a row for each of the 14 elements of their sum. */
  ADD_POINTS,
  /**
   * From a bit b, an extension element x, a product and a number: product·eq(b, x), 2·number + b.
   */
  PREFIX_SUM,
  /** The linear layer of Poseidon2's full rounds, on four slots of four elements. */
  MIX_FULL,
  MIX_PARTIAL,
  /** Poseidon2's S-box, on the four elements of one slot. */
  CUBE_ALL,
  CUBE_FIRST,
  /** An extension element into its coefficients. */
  SPLIT,
  JOIN,
  /** The public values, with a row for each element of their digest. */
  COMMIT,
  /** A count, and where each of so many branches ends. They follow, and may run at once. */
  FORK
}
