package org.shardspark.internal.backend.derive;

import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;

import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.hash.Poseidon2;

/**
 * Where SP1's Global chip lies in the stacked matrix. A row hashes a message to a point of y² = x³
 * + 45x + 41z³ over KoalaBear[z] / (z⁷ − 3z − 5), and adds that to a running sum. A point is seven
 * coefficients of x and then seven of y.
 *
 * <p>The permutation's input is the message, with the kind at bit 24 of its first word and an
 * offset at bit 16 of its last. Its output begins with x. The offset is the least for which some y
 * has a last coefficient from 1 to {@link #MAX_RECEIVED}. A receive takes that y, and a send −y.
 *
 * @param origin the point from which the sum starts
 * @param filler the point of a padding row, which adds it to the origin and permutes zeros
 */
public record GlobalTable(long start, int height, List<Integer> origin, List<Integer> filler) {
  public static final int DEGREE = 7;
  public static final int MAX_OFFSET = 255;
  public static final int MAX_RECEIVED = 63 << 24;

  // The machine file does not name these columns. The message's words come first.
  public static final int KIND = 8;

  /** The low 16 bits of the message's first word, and the next 8. */
  public static final int LIMBS = 9;

  public static final int POINT = 11;

  /** The state before each full round. The first is the input, before its linear layer. */
  public static final int FULL_STATES = POINT + 2 * DEGREE;

  /** The state before the partial rounds, and its first word after each of them but the last. */
  public static final int PARTIAL_STATE = FULL_STATES + FULL_ROUNDS * Poseidon2.WIDTH;

  public static final int OUTPUT = PARTIAL_STATE + Poseidon2.WIDTH + 19;
  public static final int OFFSET = OUTPUT + Poseidon2.WIDTH;

  /** The four bytes of one less than the last coefficient of the y that a receive takes. */
  public static final int SIGN_BYTES = OFFSET + 1;

  public static final int IS_REAL = SIGN_BYTES + 4;
  public static final int IS_RECEIVE = IS_REAL + 1;
  public static final int IS_SEND = IS_RECEIVE + 1;
  public static final int INDEX = IS_SEND + 1;
  public static final int SUM_BEFORE = INDEX + 1;
  public static final int SUM_AFTER = SUM_BEFORE + 2 * DEGREE;
  public static final int WIDTH = SUM_AFTER + 2 * DEGREE;

  /** How many rows are not padding, and the sum after them. */
  public record Total(int messages, List<Integer> sum) {}

  public static long heightFor(long messages) {
    return Math.max(16, Bits.roundUp(messages, 32));
  }

  public long cell(int row, int column) {
    return start + (long) column * height + row;
  }

  /** Returns {@code messages}, or throws if the table's height is not the one for that many. */
  public int checkRoomFor(long messages) {
    if (heightFor(messages) != height) {
      throw new BadInputException(
          ("The shard gives its Global chip %d rows, but its other chips send %d messages, which"
                  + " take %d. Execute the program again, into a new folder.")
              .formatted(height, messages, heightFor(messages)));
    }
    return (int) messages;
  }
}
