package org.shardspark.air;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A polynomial in the cells of a chip's row, in those of its next row, and in the public values.
 * Arithmetic is modulo {@link Machine#modulus}. Expressions are immutable, and one that is used in
 * many places is stored and computed once.
 */
public sealed class Expression permits Column {
  /** How an expression is spelt. A higher rank binds more tightly. */
  enum Form {
    SUM(" + ", 1),
    DIFFERENCE(" - ", 1),
    PRODUCT(" * ", 2),
    NEGATION("-", 3),
    LEAF("", 4);

    final String sign;
    final int rank;

    Form(String sign, int rank) {
      this.sign = sign;
      this.rank = rank;
    }
  }

  final Form form;
  final List<Expression> operands;

  /** Of a leaf. */
  final String text;

  /** The chip of a cell, or the builder of a public value. */
  final @Nullable Object owner;

  Expression(String text, @Nullable Object owner) {
    this.form = Form.LEAF;
    this.operands = List.of();
    this.text = text;
    this.owner = owner;
  }

  private Expression(Form form, Expression... operands) {
    this.form = form;
    this.operands = List.of(operands);
    this.text = "";
    this.owner = null;
  }

  /** Any integer, negative ones too. */
  public static Expression constant(long value) {
    Expression magnitude = new Expression(Long.toUnsignedString(value < 0 ? -value : value), null);
    return value < 0 ? magnitude.negate() : magnitude;
  }

  /** 1 on a chip's first row, and 0 on the others. Its degree is 1. */
  public static Expression firstRow() {
    return new Expression("firstRow()", null);
  }

  /** 1 on a chip's last row, and 0 on the others. Its degree is 1. */
  public static Expression lastRow() {
    return new Expression("lastRow()", null);
  }

  /** 0 on a chip's last row, and 1 on the others. Its degree is 1. */
  public static Expression transition() {
    return new Expression("transition()", null);
  }

  public final Expression plus(Expression other) {
    return new Expression(Form.SUM, this, other);
  }

  public final Expression plus(long other) {
    return plus(constant(other));
  }

  public final Expression minus(Expression other) {
    return new Expression(Form.DIFFERENCE, this, other);
  }

  public final Expression minus(long other) {
    return minus(constant(other));
  }

  public final Expression times(Expression other) {
    return new Expression(Form.PRODUCT, this, other);
  }

  public final Expression times(long other) {
    return times(constant(other));
  }

  public final Expression negate() {
    return new Expression(Form.NEGATION, this);
  }
}
