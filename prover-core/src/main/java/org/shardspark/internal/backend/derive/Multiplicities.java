package org.shardspark.internal.backend.derive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.AffineForms;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.field.Field;

/** Fills the chips that have a rule, so that they balance all other chips. For any threads. */
public final class Multiplicities {
  private final Field field;
  private final List<CountingRule> rules;
  private final Map<Chip, List<Tally>> talliesByChip = new ConcurrentHashMap<>();

  public Multiplicities(Field field, List<CountingRule> rules) {
    this.field = field;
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
    senders.add(new Sender<>(0, 1, tallies(publicAir, node -> Affine.of(nodes[node]))));
    for (Tables.Table table : tables) {
      if (table.height() > 0 && rules.stream().noneMatch(rule -> counts(rule, table))) {
        List<Tally> tallies =
            talliesByChip.computeIfAbsent(
                table.chip(), chip -> tallies(chip.air(), AffineForms.overMainColumns(chip)));
        senders.add(new Sender<>(table.mainStart(), table.height(), tallies));
      }
    }
    device.count(stacked, rules.stream().map(rule -> counters(rule, tables)).toList(), senders);
  }

  private List<Tally> tallies(Air air, IntFunction<Affine> forms) {
    List<Tally> tallies = new ArrayList<>();
    for (Lookup lookup : air.lookups()) {
      for (int table = 0; table < rules.size(); table++) {
        if (rules.get(table).bus() == lookup.bus()) {
          Affine multiplicity = forms.apply(lookup.multiplicity());
          Affine sent = lookup.send() ? multiplicity : multiplicity.times(field, field.negate(1));
          List<Affine> tuple = lookup.values().stream().map(forms::apply).toList();
          rules.get(table).tally(field, table, sent, tuple).ifPresent(tallies::add);
        }
      }
    }
    return tallies;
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
