package org.shardspark.internal.rows;

/** A field element of a row program. */
public final class Element extends Value {
  Element(Terms terms, int term) {
    super(terms, term);
  }

  /** A constant of the same row, which may be negative. */
  public Element constant(long value) {
    return of(terms.constant(Math.floorMod(value, terms.field().p())));
  }

  public Element plus(Value other) {
    return with(Operation.FIELD_ADD, other);
  }

  public Element plus(long other) {
    return plus(constant(other));
  }

  public Element minus(Value other) {
    return with(Operation.FIELD_SUBTRACT, other);
  }

  public Element minus(long other) {
    return minus(constant(other));
  }

  public Element times(Value other) {
    return with(Operation.FIELD_MULTIPLY, other);
  }

  public Element times(long other) {
    return times(constant(other));
  }

  public Element negated() {
    return constant(0).minus(this);
  }

  /** 0 for 0. */
  public Element inverse() {
    return of(terms.unary(Operation.FIELD_INVERSE, term));
  }

  /** The representative from 0 to p − 1. */
  public Int canonical() {
    return new Int(terms, term);
  }

  public Int isZero() {
    return canonical().isZero();
  }

  @Override
  public Element element() {
    return this;
  }

  private Element with(Operation operation, Value other) {
    return of(terms.binary(operation, term, other.element().termIn(terms)));
  }

  private Element of(int result) {
    return new Element(terms, result);
  }
}
