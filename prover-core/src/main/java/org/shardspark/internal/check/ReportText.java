package org.shardspark.internal.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardspark.internal.format.Printable;

/** A {@link CheckReport} as people read it. */
final class ReportText {
  private static final int SHOWN_COUNTS = 20;

  private final List<String> lines = new ArrayList<>();
  private final CheckReport report;

  private ReportText(CheckReport report) {
    this.report = report;
  }

  static String of(CheckReport report) {
    if (report.valid()) {
      return "Checked %s: every constraint holds and every lookup balances."
          .formatted(count(report.shards(), "shard"));
    }
    ReportText text = new ReportText(report);
    report.constraints().forEach(text::add);
    report.tuples().forEach(text::add);
    report.brokenRules().forEach(rule -> text.line("%s", rule));
    if (!report.invalidShards().isEmpty()) {
      text.addTotals();
    }
    return String.join("\n", text.lines);
  }

  private void add(FailedConstraint failure) {
    line(
        "Shard %d: Constraint %s fails on %s: it is %d, not 0.",
        failure.shard(),
        named(failure.constraint(), failure.name()),
        place(failure.chip(), failure.row()),
        failure.value());
    line("  %s", failure.expression());
    if (failure.readCount() > 0) {
      int unshown = failure.readCount() - failure.reads().size();
      line(
          "  with %s%s",
          failure.reads().stream()
              .map(read -> read.name() + " = " + report.shown(read.value()))
              .collect(Collectors.joining(", ")),
          unshown == 0 ? "" : " and " + count(unshown, "more value"));
    }
  }

  private void add(UnbalancedTuple tuple) {
    line(
        "Shard %d: The tuple %s on bus %s does not balance: its %s by %d.",
        tuple.shard(),
        tuple.values().stream().map(report::shown).toList(),
        named(tuple.bus(), tuple.busName()),
        tuple.surplus() > 0 ? "sends exceed its receives" : "receives exceed its sends",
        Math.abs(tuple.surplus()));
    add("sent", tuple.senders());
    add("received", tuple.receivers());
  }

  private void add(String verb, UnbalancedTuple.Side side) {
    if (side.count() == 0) {
      line("  %s by nothing", verb);
    }
    for (UnbalancedTuple.Use use : side.first()) {
      line(
          "  %s %s by lookup %s on %s, as %s",
          verb,
          use.multiplicity() == 1 ? "once" : count(use.multiplicity(), "time"),
          named(use.lookup(), use.name()),
          place(use.chip(), use.row()),
          use.expression());
    }
    if (side.count() > side.first().size()) {
      line("  %s in %s", verb, count(side.count() - side.first().size(), "more place"));
    }
  }

  private void addTotals() {
    line(
        "Found %s and %s, in %,d of %s.",
        count(
            report.constraintCounts().stream().mapToLong(CheckReport.ConstraintCount::rows).sum(),
            "constraint failure"),
        count(
            report.busCounts().stream().mapToLong(CheckReport.BusCount::tuples).sum(),
            "unbalanced tuple"),
        report.invalidShards().size(),
        count(report.shards(), "checked shard"));
    addCounts(report.constraintCounts(), ReportText::describe, "more constraint");
    addCounts(report.busCounts(), ReportText::describe, "more bus name");
  }

  private <T> void addCounts(List<T> counts, Function<T, String> describe, String rest) {
    counts.stream().limit(SHOWN_COUNTS).forEach(count -> line("  %s", describe.apply(count)));
    if (counts.size() > SHOWN_COUNTS) {
      line("  and %s", count(counts.size() - SHOWN_COUNTS, rest));
    }
  }

  private static String describe(CheckReport.ConstraintCount count) {
    return String.format(
        Locale.ROOT,
        "Constraint %s of %s: %s, first row %d of shard %d",
        named(count.constraint(), count.name()),
        count.chip().isEmpty() ? "the public values" : "chip " + count.chip(),
        count(count.rows(), "row"),
        count.firstRow(),
        count.firstShard());
  }

  private static String describe(CheckReport.BusCount count) {
    return "Bus " + named(count.bus(), count.busName()) + ": " + count(count.tuples(), "tuple");
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void line(String pattern, Object... values) {
    lines.add(Printable.of(String.format(Locale.ROOT, pattern, values)));
  }

  private static String named(int index, String name) {
    return name.isEmpty() ? Integer.toString(index) : index + " (" + name + ")";
  }

  private static String place(String chip, int row) {
    return chip.isEmpty() ? "the public values" : "row " + row + " of chip " + chip;
  }

  private static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
