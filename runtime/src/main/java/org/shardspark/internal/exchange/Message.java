package org.shardspark.internal.exchange;

import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * What a member sends to the driver. It travels as plain words, which Spark's RPC can read without
 * the job's classes.
 *
 * @param task its task in the barrier stage
 * @param sequence how many messages it has sent before
 * @param isSum whether the words are to be added up, or gathered
 */
@SuppressWarnings("ArrayRecordComponent")
record Message(int task, int sequence, boolean isSum, int[] words) {
  private static final int HEADER = 3;

  static Message decode(int[] encoded) {
    return new Message(
        encoded[0],
        encoded[1],
        encoded[2] != 0,
        Arrays.copyOfRange(encoded, HEADER, encoded.length));
  }

  int[] encode() {
    return IntBuffer.allocate(HEADER + words.length)
        .put(task)
        .put(sequence)
        .put(isSum ? 1 : 0)
        .put(words)
        .array();
  }
}
