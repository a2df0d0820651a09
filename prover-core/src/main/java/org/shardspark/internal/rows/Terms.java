package org.shardspark.internal.rows;

import static org.shardspark.internal.rows.Term.NONE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.field.Field;

/**
 * The terms of a row as they are built. It makes no term twice, folds constants, and knows how many
 * bits each value can have, which spares most masks and reductions.
 */
final class Terms {
  private final Field field;
  private final List<Term> terms = new ArrayList<>();
  private final List<Integer> widths = new ArrayList<>();
  private final Map<Term, Integer> indexes = new HashMap<>();

  Terms(Field field) {
    this.field = field;
  }

  Field field() {
    return field;
  }

  List<Term> list() {
    return List.copyOf(terms);
  }

  int constant(long value) {
    return intern(new Term(Operation.CONSTANT, NONE, NONE, NONE, value), widthOf(value));
  }

  boolean isConstant(int term) {
    return terms.get(term).operation() == Operation.CONSTANT;
  }

  /** Of a constant, and 0 for an operand that is absent. */
  long value(int term) {
    return term == NONE ? 0 : terms.get(term).n();
  }

  int input(Operation operation, int index, long n, int width) {
    return intern(new Term(operation, index, NONE, NONE, n), width);
  }

  int bits(int a, int offset, int width) {
    int kept = Math.min(width, width(a) - offset);
    if (kept <= 0) {
      return constant(0);
    }
    if (kept == width(a)) {
      return a;
    }
    Term inner = terms.get(a);
    return inner.operation() == Operation.BITS
        ? bits(inner.a(), Term.offset(inner.n()) + offset, kept)
        : folded(new Term(Operation.BITS, a, NONE, NONE, Term.bitField(offset, kept)), kept);
  }

  int reduce(int a) {
    return width(a) < widthOf(field.p()) ? a : unary(Operation.REDUCE, a);
  }

  int unary(Operation operation, int a) {
    return folded(new Term(operation, a, NONE, NONE, 0), widthOf(field.p()));
  }

  int binary(Operation operation, int a, int b) {
    boolean inOrder = isConstant(a) == isConstant(b) ? a <= b : isConstant(b);
    if (operation.commutes() && !inOrder) {
      return binary(operation, b, a);
    }
    int simpler = isConstant(b) && !isConstant(a) ? withConstant(operation, a, b) : NONE;
    return simpler != NONE
        ? simpler
        : folded(new Term(operation, a, b, NONE, 0), width(operation, a, b));
  }

  int select(int condition, int then, int otherwise) {
    if (isConstant(condition) || then == otherwise) {
      return value(condition) != 0 ? then : otherwise;
    }
    return intern(
        new Term(Operation.SELECT, condition, then, otherwise, 0),
        Math.max(width(then), width(otherwise)));
  }

  int dotBytes(int a, int b, int addend) {
    if (width(a) == 0 || width(b) == 0 || (isConstant(a) && isConstant(b))) {
      long product = Operation.DOT_BYTES.apply(field, value(a), value(b), 0, 0);
      return binary(Operation.ADD, addend, constant(product));
    }
    int products = widthOf(Long.BYTES * 0xff * 0xff);
    return intern(
        new Term(Operation.DOT_BYTES, a, b, addend, 0),
        Math.min(Long.SIZE, Math.max(products, width(addend)) + 1));
  }

  int width(int term) {
    return widths.get(term);
  }

  static int widthOf(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  /** A cheaper term for the same value, or {@link Term#NONE}. */
  private int withConstant(Operation operation, int a, int constant) {
    long b = value(constant);
    int shift = (int) b & (Long.SIZE - 1);
    return switch (operation) {
      case ADD, SUBTRACT, OR, XOR, FIELD_ADD, FIELD_SUBTRACT -> b == 0 ? a : NONE;
      case MULTIPLY, FIELD_MULTIPLY -> b == 0 ? constant : b == 1 ? a : NONE;
      case DIVIDE -> Long.bitCount(b) == 1 ? bits(a, widthOf(b) - 1, Long.SIZE) : NONE;
      case AND -> (b & (b + 1)) == 0 ? bits(a, 0, widthOf(b)) : NONE;
      case SHIFT_LEFT -> shift == 0 ? a : NONE;
      case SHIFT_RIGHT -> bits(a, shift, Long.SIZE);
      case SHIFT_RIGHT_SIGNED ->
          shift == 0 || width(a) < Long.SIZE ? bits(a, shift, Long.SIZE) : NONE;
      default -> NONE;
    };
  }

  private int width(Operation operation, int a, int b) {
    int wider = Math.max(width(a), width(b));
    return switch (operation) {
      case ADD -> wider + 1;
      case MULTIPLY -> width(a) + width(b);
      case AND -> Math.min(width(a), width(b));
      case OR, XOR -> wider;
      case SHIFT_LEFT -> isConstant(b) ? width(a) + ((int) value(b) & (Long.SIZE - 1)) : Long.SIZE;
      case SHIFT_RIGHT, SHIFT_RIGHT_SIGNED -> width(a);
      case EQUAL, BELOW -> 1;
      case FIELD_ADD, FIELD_SUBTRACT, FIELD_MULTIPLY -> widthOf(field.p());
      default -> Long.SIZE;
    };
  }

  private int folded(Term term, int width) {
    return isConstant(term.a()) && (term.b() == NONE || isConstant(term.b()))
        ? constant(term.operation().apply(field, value(term.a()), value(term.b()), 0, term.n()))
        : intern(term, Math.min(width, Long.SIZE));
  }

  private int intern(Term term, int width) {
    return indexes.computeIfAbsent(
        term,
        added -> {
          terms.add(added);
          widths.add(width);
          return terms.size() - 1;
        });
  }
}
