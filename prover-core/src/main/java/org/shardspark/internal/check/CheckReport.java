package org.shardspark.internal.check;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.shardspark.internal.field.Field;

/**
 * What is wrong with some shards: the first {@link #SHOWN} findings of each kind in full, and
 * counts of all. It depends on the traces alone. Findings are ordered by shard, by the machine's
 * order of chips, by row and by index. The chip of SP1's rules on public values has the empty name.
 *
 * @param modulus the prime of their field, or zero if none was checked
 * @param shards how many were checked
 * @param invalidShards those with a failed constraint or an unbalanced tuple, ascending
 * @param constraintCounts by chip and index
 * @param busCounts by bus and name
 * @param brokenRules sentences on the run as a whole
 */
public record CheckReport(
    int modulus,
    int shards,
    List<Integer> invalidShards,
    List<FailedConstraint> constraints,
    List<UnbalancedTuple> tuples,
    List<ConstraintCount> constraintCounts,
    List<BusCount> busCounts,
    List<String> brokenRules)
    implements Serializable {
  public static final int SHOWN = 10;

  /** Of no shards. */
  public static final CheckReport EMPTY =
      new CheckReport(0, 0, List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

  /** On how many rows of all shards a constraint fails, and where it does first. */
  public record ConstraintCount(
      String chip, int constraint, String name, long rows, int firstShard, int firstRow)
      implements Serializable {
    static final Comparator<ConstraintCount> ORDER =
        Comparator.comparing(ConstraintCount::chip).thenComparingInt(ConstraintCount::constraint);

    ConstraintCount plus(ConstraintCount other) {
      ConstraintCount first = firstShard <= other.firstShard ? this : other;
      return new ConstraintCount(
          chip, constraint, name, rows + other.rows, first.firstShard, first.firstRow);
    }
  }

  /** How many tuples of a bus do not balance. Each shard's are counted apart. */
  public record BusCount(int bus, String busName, long tuples) implements Serializable {
    static final Comparator<BusCount> ORDER =
        Comparator.comparingInt(BusCount::bus).thenComparing(BusCount::busName);

    BusCount plus(BusCount other) {
      return new BusCount(bus, busName, tuples + other.tuples);
    }
  }

  public static CheckReport ofBrokenRule(String sentence) {
    return new CheckReport(
        0, 0, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(sentence));
  }

  public boolean valid() {
    return invalidShards.isEmpty() && brokenRules.isEmpty();
  }

  /** Joins the reports of different shards. Their order does not matter. */
  public CheckReport plus(CheckReport other) {
    return new CheckReport(
        Math.max(modulus, other.modulus),
        shards + other.shards,
        both(invalidShards, other.invalidShards).sorted().toList(),
        first(both(constraints, other.constraints), Comparator.comparing(FailedConstraint::shard)),
        first(both(tuples, other.tuples), Comparator.comparing(UnbalancedTuple::shard)),
        totals(
            both(constraintCounts, other.constraintCounts),
            ConstraintCount.ORDER,
            ConstraintCount::plus),
        totals(both(busCounts, other.busCounts), BusCount.ORDER, BusCount::plus),
        both(brokenRules, other.brokenRules).toList());
  }

  /** A cell of a finding, which is canonical there, as people read it. */
  public int shown(int cell) {
    return Field.shown(cell, modulus);
  }

  /** Lines for people. The first is a sentence that can stand alone. */
  public String text() {
    return ReportText.of(this);
  }

  static <T> List<T> totals(Stream<T> counts, Comparator<T> order, BinaryOperator<T> plus) {
    Map<T, T> totals = new TreeMap<>(order);
    counts.forEach(count -> totals.merge(count, count, plus));
    return List.copyOf(totals.values());
  }

  private static <T> List<T> first(Stream<T> findings, Comparator<T> byShard) {
    return findings.sorted(byShard).limit(SHOWN).toList();
  }

  private static <T> Stream<T> both(List<T> some, List<T> more) {
    return Stream.concat(some.stream(), more.stream());
  }
}
