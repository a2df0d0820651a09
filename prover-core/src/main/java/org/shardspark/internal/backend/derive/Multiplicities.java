package org.shardspark.internal.backend.derive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.device.Tables;

/** Fills the chips that have a rule, so that they balance all other chips. For any threads. */
public final class Multiplicities {
  private final List<CountingRule> rules;
  private final Map<Chip, List<Tally>> talliesByChip = new ConcurrentHashMap<>();

  public Multiplicities(List<CountingRule> rules) {
    this.rules = rules;
  }

  /** {@code publicAir} makes its lookups once, on the public values. */
  public void count(
      Derivations device,
      Matrix stacked,
      List<Tables.Table> tables,
      Air publicAir,
      List<Integer> publicValues) {
    int[] nodes = publicAir.evaluateOnZeroRow(publicValues);
    List<Sender<Tally>> senders = new ArrayList<>();
    senders.add(
        new Sender<>(
            0, 1, CountingRule.tallies(rules, publicAir, node -> Quadratic.of(nodes[node]))));
    for (Tables.Table table : tables) {
      if (table.height() > 0 && rules.stream().noneMatch(rule -> counts(rule, table))) {
        List<Tally> tallies =
            talliesByChip.computeIfAbsent(
                table.chip(),
                chip -> CountingRule.tallies(rules, chip.air(), Quadratic.ofNodes(chip)));
        senders.add(new Sender<>(table.mainStart(), table.height(), tallies));
      }
    }
    device.count(stacked, rules.stream().map(rule -> counters(rule, tables)).toList(), senders);
  }

  /** A chip that the shard lacks has no counters. */
  private static CounterTable counters(CountingRule rule, List<Tables.Table> tables) {
    Span cells =
        tables.stream()
            .filter(table -> counts(rule, table))
            .map(t -> new Span(Math.toIntExact(t.mainStart()), t.height() * t.chip().mainWidth()))
            .findFirst()
            .orElse(new Span(0, 0));
    return new CounterTable(cells, rule.parts());
  }

  private static boolean counts(CountingRule rule, Tables.Table table) {
    return rule.chip().equals(table.chip().name());
  }
}
