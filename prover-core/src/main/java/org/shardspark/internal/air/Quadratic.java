package org.shardspark.internal.air;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.field.Field;

/** constant + Σ weight·row[column]·row[factor], in a chip's main columns. */
public record Quadratic(int constant, List<Term> terms) {
  /** As the factor of a term that is linear. */
  public static final int NO_FACTOR = -1;

  /** The factor is no later than the column. */
  public record Term(int column, int factor, int weight) {}

  public static Quadratic of(int constant) {
    return new Quadratic(constant, List.of());
  }

  public static Quadratic of(Affine form) {
    return new Quadratic(
        form.constant(),
        IntStream.range(0, form.columns().length)
            .mapToObj(i -> new Term(form.columns()[i], NO_FACTOR, form.weights()[i]))
            .toList());
  }

  /** Gives the form of a node, and throws on one that has none. For one thread. */
  public static IntFunction<Quadratic> ofNodes(Chip chip) {
    Field field = chip.air().field();
    Map<Integer, Quadratic> known = new HashMap<>();
    return root -> {
      for (int index : chip.air().withOperands(IntStream.of(root)).stream().toArray()) {
        Node node = chip.air().nodes().get(index);
        IntFunction<Quadratic> earlier = operand -> Objects.requireNonNull(known.get(operand));
        if (!known.containsKey(index)) {
          known.put(index, ofNode(field, node, earlier));
        }
      }
      return Objects.requireNonNull(known.get(root));
    };
  }

  /** {@code form} with {@code values[c]} for each column c, and zero for those past the last. */
  public static Quadratic substitute(
      Field field, Affine form, List<Integer> values, IntFunction<Quadratic> forms) {
    Quadratic result = of(form.constant());
    for (int i = 0; i < form.columns().length && form.columns()[i] < values.size(); i++) {
      Quadratic value = forms.apply(values.get(form.columns()[i]));
      result = result.plus(field, value.times(field, form.weights()[i]));
    }
    return result;
  }

  public boolean isConstant() {
    return terms.isEmpty();
  }

  public Quadratic negated(Field field) {
    return times(field, field.negate(1));
  }

  private static Quadratic ofNode(Field field, Node node, IntFunction<Quadratic> earlier) {
    return switch (node.op()) {
      case CONST -> of(node.a());
      case MAIN -> of(Affine.column(node.a()));
      case ADD -> earlier.apply(node.a()).plus(field, earlier.apply(node.b()));
      case SUB -> earlier.apply(node.a()).plus(field, earlier.apply(node.b()).negated(field));
      case NEG -> earlier.apply(node.a()).negated(field);
      case MUL -> earlier.apply(node.a()).times(field, earlier.apply(node.b()));
      default -> throw new IllegalArgumentException(node.op() + " is no main column of one row.");
    };
  }

  private Quadratic plus(Field field, Quadratic other) {
    return collect(
        field,
        field.add(constant, other.constant),
        Stream.concat(terms.stream(), other.terms.stream()));
  }

  private Quadratic times(Field field, int factor) {
    return collect(
        field,
        field.multiply(constant, factor),
        terms.stream().map(t -> new Term(t.column, t.factor, field.multiply(t.weight, factor))));
  }

  /** (c + A)·(d + B) = d·(c + A) + c·B + A·B. */
  private Quadratic times(Field field, Quadratic other) {
    Stream<Term> products =
        terms.stream().flatMap(a -> other.terms.stream().map(b -> product(field, a, b)));
    return times(field, other.constant)
        .plus(field, new Quadratic(0, other.terms).times(field, constant))
        .plus(field, collect(field, 0, products));
  }

  private static Term product(Field field, Term a, Term b) {
    if (a.factor != NO_FACTOR || b.factor != NO_FACTOR) {
      throw new IllegalArgumentException("A form has a degree above 2.");
    }
    return new Term(
        Math.max(a.column, b.column),
        Math.min(a.column, b.column),
        field.multiply(a.weight, b.weight));
  }

  /** Adds up like terms. */
  private static Quadratic collect(Field field, int constant, Stream<Term> terms) {
    Map<Term, Integer> weights =
        new TreeMap<>(Comparator.comparingInt(Term::column).thenComparingInt(Term::factor));
    terms.forEach(term -> weights.merge(term, term.weight, field::add));
    return new Quadratic(
        constant,
        weights.entrySet().stream()
            .filter(sum -> sum.getValue() != 0)
            .map(sum -> new Term(sum.getKey().column, sum.getKey().factor, sum.getValue()))
            .toList());
  }
}
