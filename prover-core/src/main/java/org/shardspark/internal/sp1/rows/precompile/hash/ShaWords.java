package org.shardspark.internal.sp1.rows.precompile.hash;

import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;

/** SHA-256's operations on words of 32 bits. Each fills its columns and returns its result. */
record ShaWords(Columns columns) {
  Int set(String name, Int word) {
    columns.set(name, word.split(Short.SIZE, 2));
    return word;
  }

  Int sum(String name, Int... terms) {
    return set(name, Stream.of(terms).reduce(Int::plus).orElseThrow().bits(0, Integer.SIZE));
  }

  Int and(String name, Int a, Int b) {
    return bytewise(name, a, b, a.and(b));
  }

  Int xor(String name, Int a, Int b) {
    return bytewise(name, a, b, a.xor(b));
  }

  Int xor(String name, Int a, Int b, Int c) {
    return xor(name, xor(name + "_intermediate", a, b), c);
  }

  /** Σ of FIPS 180-4. */
  Int upperSigma(String name, Int word, int first, int second, int third) {
    return xor(
        name, rotate(name, word, first), rotate(name, word, second), rotate(name, word, third));
  }

  /** σ, whose last term is a shift by less than 16. */
  Int lowerSigma(String name, Int word, int first, int second, int shift) {
    return xor(
        name,
        rotate(name, word, first),
        rotate(name, word, second),
        moved(name + "_shifted", word, shift, word.shiftRight(shift)));
  }

  private Int rotate(String name, Int word, int amount) {
    int bits = amount % Short.SIZE;
    return moved(
        name + "_rotated_" + amount,
        word.rotateRight(amount - bits, Integer.SIZE),
        bits,
        word.rotateRight(amount, Integer.SIZE));
  }

  /** With the bits of each limb that stay in it, when the word moves right by less than a limb. */
  private Int moved(String name, Int word, int bits, Int result) {
    List<Int> staying =
        word.split(Short.SIZE, 2).stream().map(limb -> limb.shiftRight(bits)).toList();
    columns.in(name).set("value", result.split(Short.SIZE, 2)).set("higher_limb", staying);
    return result;
  }

  private Int bytewise(String name, Int a, Int b, Int result) {
    columns
        .in(name)
        .set("a_low_bytes", lowBytes(a))
        .set("b_low_bytes", lowBytes(b))
        .set("value", result.split(Byte.SIZE, Integer.BYTES));
    return result;
  }

  private static List<Int> lowBytes(Int word) {
    return List.of(word.bits(0, Byte.SIZE), word.bits(Short.SIZE, Byte.SIZE));
  }
}
