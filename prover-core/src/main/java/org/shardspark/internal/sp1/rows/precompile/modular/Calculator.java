package org.shardspark.internal.sp1.rows.precompile.modular;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * Modular arithmetic on runs of words, for one thread. It keeps the remainder and the quotient of
 * the last operation. Operands need not be reduced, but a quotient must fit an element's words. One
 * that does not, like an element with no inverse, is an {@link ArithmeticException}.
 */
final class Calculator {
  private final PrimeField field;
  private final int n;

  // With B = 2^64, these have n + 1 words, and the reciprocal is B^2n / p.
  private final long[] modulus;
  private final long[] reciprocal;
  private final long[] remainder;

  private final long[] quotient;
  private final long[] product;
  private final long[] estimate;

  Calculator(PrimeField field) {
    this.field = field;
    this.n = field.words();
    this.modulus = Numbers.words(field.modulus(), n + 1);
    this.reciprocal =
        Numbers.words(BigInteger.ONE.shiftLeft(2 * Long.SIZE * n).divide(field.modulus()), n + 1);
    this.remainder = new long[n + 1];
    this.quotient = new long[n];
    this.product = new long[2 * n];
    this.estimate = new long[2 * n + 2];
  }

  /** a + b = quotient·p + remainder. */
  void add(long[] words, int a, int b) {
    load(words, a);
    addTo(remainder, words, b, n);
    settle();
  }

  /** remainder + b = quotient·p + a, where a is reduced. */
  void subtract(long[] words, int a, int b) {
    load(words, a);
    subtractFromRemainder(words, b, n);
    while (remainder[n] < 0) {
      addTo(remainder, modulus, 0, n);
      quotient[0]++;
    }
  }

  /** a·b = quotient·p + remainder. */
  void multiply(long[] left, int a, long[] right, int b) {
    lowProduct(left, a, right, b, n, product, 2 * n);
    reduceProduct();
  }

  /** a·b + c·d = quotient·p + remainder. */
  void addProducts(long[] words, int a, int b, int c, int d) {
    lowProduct(words, a, words, b, n, product, 2 * n);
    lowProduct(words, c, words, d, n, estimate, 2 * n);
    addTo(product, estimate, 0, 2 * n);
    reduceProduct();
  }

  /** Inverts an element of each record, with one inversion and three products for each. */
  void invert(List<long[]> records, int element, int inverse) {
    long[] running = Numbers.words(BigInteger.ONE, n);
    for (long[] record : records) {
      System.arraycopy(running, 0, record, inverse, n);
      multiply(running, 0, record, element);
      storeRemainder(running, 0);
    }
    running = Numbers.words(Numbers.read(running, 0, n).modInverse(field.modulus()), n);
    for (int i = records.size() - 1; i >= 0; i--) {
      long[] record = records.get(i);
      multiply(running, 0, record, inverse);
      storeRemainder(record, inverse);
      multiply(running, 0, record, element);
      storeRemainder(running, 0);
    }
  }

  void storeRemainder(long[] words, int first) {
    System.arraycopy(remainder, 0, words, first, n);
  }

  void storeQuotient(long[] words, int first) {
    System.arraycopy(quotient, 0, words, first, n);
  }

  private void load(long[] words, int first) {
    System.arraycopy(words, first, remainder, 0, n);
    remainder[n] = 0;
    Arrays.fill(quotient, 0);
  }

  /** Barrett's estimate of the quotient is at most 2 too small. */
  private void reduceProduct() {
    lowProduct(product, n - 1, reciprocal, 0, n + 1, estimate, 2 * n + 2);
    requireFit(estimate[2 * n + 1] == 0);
    System.arraycopy(estimate, n + 1, quotient, 0, n);
    lowProduct(quotient, 0, modulus, 0, n, estimate, n + 1);
    System.arraycopy(product, 0, remainder, 0, n + 1);
    subtractFromRemainder(estimate, 0, n + 1);
    settle();
  }

  private void settle() {
    while (!isReduced()) {
      subtractFromRemainder(modulus, 0, n);
      int word = 0;
      while (++quotient[word] == 0) {
        requireFit(++word < n);
      }
    }
  }

  private static void requireFit(boolean fits) {
    if (!fits) {
      throw new ArithmeticException("A quotient has more words than an element.");
    }
  }

  private boolean isReduced() {
    int word = n;
    while (word > 0 && remainder[word] == modulus[word]) {
      word--;
    }
    return Long.compareUnsigned(remainder[word], modulus[word]) < 0;
  }

  /** A carry out of the last word is lost. */
  private static void addTo(long[] sum, long[] words, int first, int count) {
    long carry = 0;
    for (int i = 0; i < sum.length; i++) {
      long word = i < count ? words[first + i] : 0;
      long total = sum[i] + word + carry;
      carry = carry(sum[i], word, total);
      sum[i] = total;
    }
  }

  /** Modulo B^(n + 1). */
  private void subtractFromRemainder(long[] words, int first, int count) {
    long borrow = 0;
    for (int i = 0; i <= n; i++) {
      long word = i < count ? words[first + i] : 0;
      long difference = remainder[i] - word - borrow;
      borrow = carry(difference, word, remainder[i]);
      remainder[i] = difference;
    }
  }

  /** The lowest words of the product of two numbers that have {@code count} words each. */
  private static void lowProduct(
      long[] left, int a, long[] right, int b, int count, long[] result, int lowest) {
    Arrays.fill(result, 0);
    for (int i = 0; i < count; i++) {
      long x = left[a + i];
      long carry = 0;
      int end = x == 0 ? 0 : Math.min(count, lowest - i);
      for (int j = 0; j < end; j++) {
        long y = right[b + j];
        long low = x * y;
        long partial = low + result[i + j];
        long sum = partial + carry;
        long high = Math.multiplyHigh(x, y) + ((x >> 63) & y) + ((y >> 63) & x);
        carry = high + carry(low, result[i + j], partial) + carry(partial, carry, sum);
        result[i + j] = sum;
      }
      if (i + count < lowest) {
        result[i + count] = carry;
      }
    }
  }

  /** Out of the top bit, where {@code sum} is a + b or a + b + 1. */
  private static long carry(long a, long b, long sum) {
    return ((a & b) | ((a | b) & ~sum)) >>> 63;
  }
}
