package org.shardspark.internal.sp1.chain;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A sum of the lookups that cross shards: a point of y² = x³ + 45x + 41z³ over {@link Septic},
 * offset by {@link #ZERO} so that it is never the point at infinity.
 */
public record GlobalSum(Septic x, Septic y) {
  static final GlobalSum ZERO =
      new GlobalSum(
          Septic.of(0x1414213, 0x5623730, 0x9504880, 0x1688724, 0x2096980, 0x7856967, 0x1875376),
          Septic.of(
              2020310104, 1513506566, 1843922297, 2003644209, 805967281, 1882435203, 1623804682));

  /** An addition starts from this point, which keeps chords away from equal and opposite points. */
  static final GlobalSum START =
      new GlobalSum(
          Septic.of(0x1732050, 0x8075688, 0x7729352, 0x7446341, 0x5058723, 0x6694280, 0x5253810),
          Septic.of(1095433104, 7540207, 1124564165, 2035506693, 11121645, 102781365, 398772161));

  /** The elements of {@link #ZERO}, from which the sum of a shard starts. */
  public static List<Integer> origin() {
    return ZERO.elements();
  }

  /** The sum of two points with no offset, or nothing if they have the same x. */
  public static Optional<List<Integer>> addPoints(List<Integer> a, List<Integer> b) {
    return of(a).chord(of(b)).map(GlobalSum::elements);
  }

  public static boolean cancel(List<Integer> a, List<Integer> b) {
    return of(a).plus(of(b)).filter(GlobalSum::isZero).isPresent();
  }

  /** From x, then y. */
  static GlobalSum of(List<Integer> elements) {
    return new GlobalSum(
        new Septic(List.copyOf(elements.subList(0, Septic.DEGREE))),
        new Septic(List.copyOf(elements.subList(Septic.DEGREE, 2 * Septic.DEGREE))));
  }

  boolean isZero() {
    return equals(ZERO);
  }

  /**
   * this + other − ZERO, or nothing if two points on the way have the same x. The way is SP1's,
   * detour included, so that both verifiers refuse the same sums.
   */
  Optional<GlobalSum> plus(GlobalSum other) {
    Optional<GlobalSum> sum = Optional.of(START);
    for (GlobalSum term :
        List.of(this, ZERO.negate(), other, ZERO.negate(), ZERO, START.negate())) {
      sum = sum.flatMap(term::chord);
    }
    return sum;
  }

  private List<Integer> elements() {
    return Stream.of(x, y).flatMap(part -> part.coefficients().stream()).toList();
  }

  private GlobalSum negate() {
    return new GlobalSum(x, y.negate());
  }

  private Optional<GlobalSum> chord(GlobalSum other) {
    if (x.equals(other.x)) {
      return Optional.empty();
    }
    Septic slope = other.y.minus(y).times(other.x.minus(x).inverse());
    Septic sumX = slope.times(slope).minus(x).minus(other.x);
    return Optional.of(new GlobalSum(sumX, slope.times(x.minus(sumX)).minus(y)));
  }
}
