package org.shardspark.internal.rows;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A 64-bit integer of a row program. Arithmetic wraps, and is unsigned unless its name says
 * otherwise. A comparison gives 0 or 1.
 */
public final class Int extends Value {
  Int(Terms terms, int term) {
    super(terms, term);
  }

  /** A constant of the same row. */
  public Int constant(long value) {
    return of(terms.constant(value));
  }

  public Int plus(Int other) {
    return with(Operation.ADD, other);
  }

  public Int plus(long other) {
    return plus(constant(other));
  }

  public Int minus(Int other) {
    return with(Operation.SUBTRACT, other);
  }

  public Int minus(long other) {
    return minus(constant(other));
  }

  public Int negated() {
    return constant(0).minus(this);
  }

  public Int times(Int other) {
    return with(Operation.MULTIPLY, other);
  }

  public Int times(long other) {
    return times(constant(other));
  }

  /** The upper half of the 128-bit product. */
  public Int timesHigh(Int other) {
    return with(Operation.MULTIPLY_HIGH, other);
  }

  public Int timesHighSigned(Int other) {
    return timesHigh(other).minus(sign().times(other)).minus(other.sign().times(this));
  }

  /** Adds Σ a_i·b_i over the eight bytes of each, in one instruction. */
  public Int plusDotBytes(Int a, Int b) {
    return of(terms.dotBytes(a.termIn(terms), b.termIn(terms), term));
  }

  /** As in RISC-V, a divisor of 0 gives all ones, and leaves the dividend as the remainder. */
  public Int dividedBy(Int other) {
    return with(Operation.DIVIDE, other);
  }

  public Int dividedBy(long other) {
    return dividedBy(constant(other));
  }

  public Int remainder(Int divisor) {
    return minus(dividedBy(divisor).times(divisor));
  }

  public Int remainder(long divisor) {
    return Long.bitCount(divisor) == 1 ? and(divisor - 1) : remainder(constant(divisor));
  }

  /** Rounds towards 0. As in RISC-V, −2^63 / −1 is −2^63, and a divisor of 0 gives −1. */
  public Int dividedBySigned(Int divisor) {
    Int quotient = magnitude().dividedBy(divisor.magnitude());
    Int negative = xor(divisor).sign().and(divisor.isNonZero());
    return negative.select(quotient.negated(), quotient);
  }

  public Int remainderSigned(Int divisor) {
    return minus(dividedBySigned(divisor).times(divisor));
  }

  /** The top bit. */
  public Int sign() {
    return bit(Long.SIZE - 1);
  }

  /** The absolute value of a signed integer. */
  public Int magnitude() {
    return sign().select(negated(), this);
  }

  public Int and(Int other) {
    return with(Operation.AND, other);
  }

  public Int and(long other) {
    return and(constant(other));
  }

  public Int or(Int other) {
    return with(Operation.OR, other);
  }

  public Int or(long other) {
    return or(constant(other));
  }

  public Int xor(Int other) {
    return with(Operation.XOR, other);
  }

  public Int xor(long other) {
    return xor(constant(other));
  }

  /** Flips all 64 bits. The opposite of a flag is {@link #isZero}. */
  public Int not() {
    return xor(-1);
  }

  /** Every shift is by its amount mod 64. */
  public Int shiftLeft(Int other) {
    return with(Operation.SHIFT_LEFT, other);
  }

  public Int shiftLeft(long other) {
    return shiftLeft(constant(other));
  }

  public Int shiftRight(Int other) {
    return with(Operation.SHIFT_RIGHT, other);
  }

  public Int shiftRight(long other) {
    return shiftRight(constant(other));
  }

  public Int shiftRightSigned(Int other) {
    return with(Operation.SHIFT_RIGHT_SIGNED, other);
  }

  public Int shiftRightSigned(long other) {
    return shiftRightSigned(constant(other));
  }

  /** Rotates the low {@code width} bits, and drops the others. */
  public Int rotateRight(int amount, int width) {
    int right = Math.floorMod(amount, width);
    return bits(right, width - right).or(bits(0, right).shiftLeft(width - right));
  }

  public Int bits(int offset, int width) {
    Objects.checkFromIndexSize(offset, width, Long.SIZE);
    return of(terms.bits(term, offset, width));
  }

  public Int bit(int offset) {
    return bits(offset, 1);
  }

  /** So many fields of {@code width} bits, the lowest first. */
  public List<Int> split(int width, int count) {
    return IntStream.range(0, count).mapToObj(i -> bits(i * width, width)).toList();
  }

  /** The low {@code width} bits as a signed integer. */
  public Int signExtend(int width) {
    return shiftLeft(Long.SIZE - width).shiftRightSigned(Long.SIZE - width);
  }

  public Int isEqual(Int other) {
    return with(Operation.EQUAL, other);
  }

  public Int isEqual(long other) {
    return isEqual(constant(other));
  }

  public Int isZero() {
    return isEqual(0);
  }

  public Int isNonZero() {
    return terms.width(term) <= 1 ? this : constant(0).isBelow(this);
  }

  public Int isBelow(Int other) {
    return with(Operation.BELOW, other);
  }

  public Int isBelow(long other) {
    return isBelow(constant(other));
  }

  public Int isBelowSigned(Int other) {
    return xor(Long.MIN_VALUE).isBelow(other.xor(Long.MIN_VALUE));
  }

  /** {@code then}, unless this is 0. */
  public Int select(Int then, Int otherwise) {
    return of(terms.select(term, then.termIn(terms), otherwise.termIn(terms)));
  }

  public Int select(Int then, long otherwise) {
    return select(then, constant(otherwise));
  }

  public Int select(long then, Int otherwise) {
    return select(constant(then), otherwise);
  }

  public Int select(long then, long otherwise) {
    return select(constant(then), otherwise);
  }

  public Element select(Element then, Element otherwise) {
    return new Element(terms, terms.select(term, then.termIn(terms), otherwise.termIn(terms)));
  }

  /** The entry of {@code choices} that this numbers, or 0 if there is none. */
  public Int choose(List<Int> choices) {
    Int chosen = constant(0);
    for (int i = 0; i < choices.size(); i++) {
      chosen = isEqual(i).select(choices.get(i), chosen);
    }
    return chosen;
  }

  @Override
  public Element element() {
    return new Element(terms, terms.reduce(term));
  }

  /** Takes 2^64 off where the top bit is set. */
  public Element signedElement() {
    long twoTo64 = Long.remainderUnsigned(-1, terms.field().p()) + 1;
    return element().minus(sign().select(element().constant(twoTo64), element().constant(0)));
  }

  private Int with(Operation operation, Int other) {
    return of(terms.binary(operation, term, other.termIn(terms)));
  }

  private Int of(int result) {
    return new Int(terms, result);
  }
}
