package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.CountingRule;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/**
 * Adds the lookups of recorded chips to the multiplicities of OpenVM's three lookup tables, which
 * come from the bridge with those of all other chips. Several threads may use it at once.
 */
final class LookupCounts implements Derivation {
  private static final Affine ZERO = Affine.of(0);
  private static final int BYTES = 1 << Byte.SIZE;

  /** The forms of a segment's lookups take less. */
  private static final long DESCRIPTOR_BYTES = 4 << 20;

  private final Machine machine;
  private final List<CountingRule> rules;
  private final Map<String, List<Tally>> talliesByChip = new ConcurrentHashMap<>();

  /** The lookup tables have the same rows in every segment, so any one shows where they count. */
  LookupCounts(Machine machine, PackedTrace segment) {
    this.machine = machine;
    this.rules =
        IntStream.range(0, segment.tables().size())
            .mapToObj(table -> rule(segment, table))
            .flatMap(Optional::stream)
            .toList();
  }

  /** The tables that are spread over lanes come last, so they move none of these. */
  @Override
  public List<Integer> complete(Witness.Device device, Matrix main, Witness witness) {
    List<CounterTable> counters = new ArrayList<>();
    List<Sender<Tally>> senders = new ArrayList<>();
    long start = 0;
    for (TableShape table : witness.tables()) {
      long end = start + table.cells();
      Optional<CountingRule> own =
          rules.stream().filter(rule -> rule.chip().equals(table.chip())).findFirst();
      own.ifPresent(rule -> counters.add(counters(rule, table, end)));
      if (own.isPresent() || table instanceof RecordedWitness.Recorded) {
        List<Tally> tallies =
            talliesByChip.computeIfAbsent(table.chip(), chip -> tallies(chip, own.isPresent()));
        senders.add(new Sender<>(start, table.height(), tallies));
      }
      start = end;
    }
    device.derivations().count(main, counters, senders);
    return witness.publicValues();
  }

  @Override
  public long stagingBytes(Witness witness) {
    long cells = witness.tables().stream().mapToLong(TableShape::cells).sum();
    long counters = rules.stream().mapToLong(rule -> counted(rule) + 1L).sum();
    return DESCRIPTOR_BYTES + Integer.BYTES * Derivations.cellsForCounting(counters, cells);
  }

  /** A lookup table keeps the counts that it has by sending what it receives. */
  private List<Tally> tallies(String name, boolean isLookupTable) {
    Chip chip = chip(name);
    List<Tally> tallies = CountingRule.tallies(rules, chip.air(), Quadratic.ofNodes(chip));
    return isLookupTable ? tallies.stream().map(LookupCounts::reversed).toList() : tallies;
  }

  private static Tally reversed(Tally tally) {
    Quadratic received = tally.multiplicity().negated(BABY_BEAR);
    return new Tally(tally.table(), received, tally.guard(), tally.part(), tally.offset());
  }

  /** The multiplicities are a table's last columns. */
  private static CounterTable counters(CountingRule rule, TableShape table, long end) {
    int cells = (int) Bits.roundUp(counted(rule), table.height());
    return new CounterTable(new Span(Math.toIntExact(end - cells), cells), rule.parts());
  }

  private static int counted(CountingRule rule) {
    return rule.parts().get(rule.parts().size() - 1).end();
  }

  private Optional<CountingRule> rule(PackedTrace segment, int index) {
    TableShape table = segment.tables().get(index);
    int height = table.height();
    return Optional.ofNullable(
        switch (table.chip()) {
          // (value, bits) is counted on row 2^bits + value − 1.
          case "VariableRangeChecker" ->
              rule(
                  table,
                  Affine.column(1),
                  Affine.column(0),
                  IntStream.range(0, Bits.logCeiling(height))
                      .mapToObj(bits -> new Span((1 << bits) - 1, 1 << bits))
                      .toList());
          // (x, y, result, whether it is a xor) is counted on row 256·x + y, in that one's column.
          case "BitwiseOperationLookup" ->
              rule(
                  table,
                  Affine.column(3),
                  pair(BYTES),
                  List.of(new Span(0, height), new Span(height, height)));
          // Its last row has the largest pair.
          case "RangeTupleChecker" ->
              rule(
                  table,
                  ZERO,
                  pair(segment.slice(index, 1, 1).columns().get(0).get(0).get(height - 1) + 1),
                  List.of(new Span(0, height)));
          default -> null;
        });
  }

  private CountingRule rule(TableShape table, Affine part, Affine offset, List<Span> parts) {
    int bus = chip(table.chip()).air().lookups().get(0).bus();
    return new CountingRule(table.chip(), bus, ZERO, part, offset, parts);
  }

  private static Affine pair(int seconds) {
    return new Affine(0, new int[] {0, 1}, new int[] {seconds, 1});
  }

  private Chip chip(String name) {
    return machine.component(name).orElseThrow().chip();
  }
}
