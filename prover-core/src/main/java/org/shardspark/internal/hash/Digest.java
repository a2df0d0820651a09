package org.shardspark.internal.hash;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The output of a {@link Hashing}: eight field elements, or the words of one of 256 bits. */
public final class Digest implements Serializable {
  public static final int LENGTH = 8;
  private static final long serialVersionUID = 1;

  private final int[] words;

  private Digest(int[] words) {
    this.words = words;
  }

  public static Digest read(int[] words, int offset) {
    Objects.checkFromIndexSize(offset, LENGTH, words.length);
    return new Digest(Arrays.copyOfRange(words, offset, offset + LENGTH));
  }

  public int word(int index) {
    return words[index];
  }

  public List<Integer> words() {
    return Arrays.stream(words).boxed().toList();
  }

  public int[] toArray() {
    return words.clone();
  }

  public void write(int[] target, int offset) {
    System.arraycopy(words, 0, target, offset, LENGTH);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Digest digest && Arrays.equals(words, digest.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }

  @Override
  public String toString() {
    return Arrays.stream(words).mapToObj(HexFormat.of()::toHexDigits).collect(Collectors.joining());
  }
}
