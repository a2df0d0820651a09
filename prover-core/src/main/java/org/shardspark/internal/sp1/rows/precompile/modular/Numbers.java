package org.shardspark.internal.sp1.rows.precompile.modular;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Int;

/** Large numbers as runs of 64-bit words, the lowest first. */
final class Numbers {
  private Numbers() {}

  static BigInteger read(long[] words, int first, int count) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * count);
    for (int i = count - 1; i >= 0; i--) {
      bytes.putLong(words[first + i]);
    }
    return new BigInteger(1, bytes.array());
  }

  static long[] words(BigInteger number, int count) {
    long[] words = new long[count];
    Arrays.setAll(words, i -> number.shiftRight(Long.SIZE * i).longValue());
    return words;
  }

  /** A number in a row's record. */
  static List<Int> read(IntFunction<Int> record, int first, int count) {
    return IntStream.range(first, first + count).mapToObj(record).toList();
  }

  static List<Int> select(Int condition, List<Int> then, List<Int> otherwise) {
    return IntStream.range(0, then.size())
        .mapToObj(i -> condition.select(then.get(i), otherwise.get(i)))
        .toList();
  }

  /** Zero unless the condition holds. */
  static List<Int> onlyIf(Int condition, List<Int> number) {
    return number.stream().map(word -> condition.select(word, 0)).toList();
  }

  static List<Int> bytes(List<Int> number) {
    return number.stream().flatMap(word -> word.split(Byte.SIZE, Long.BYTES).stream()).toList();
  }
}
