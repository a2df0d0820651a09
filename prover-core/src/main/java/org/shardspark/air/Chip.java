package org.shardspark.air;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.shardspark.internal.ownair.OwnChip;

/**
 * One table of a {@link Machine.Builder}, to which columns, constraints and lookups are added. Its
 * expressions may read its own columns and the builder's public values. Names are checked by {@link
 * Machine.Builder#build}, and appear in reports of what fails.
 */
public final class Chip {
  private record Constraint(String name, Expression zero) {}

  private record Lookup(
      String name, String bus, boolean send, Expression multiplicity, List<Expression> values) {}

  private final String name;
  private final List<String> columns = new ArrayList<>();
  private final List<String> preprocessed = new ArrayList<>();
  private final List<Constraint> constraints = new ArrayList<>();
  private final List<Lookup> lookups = new ArrayList<>();
  private final List<Expression> roots = new ArrayList<>();

  Chip(String name) {
    this.name = Objects.requireNonNull(name);
  }

  /** Adds a column whose cells each shard supplies. A chip needs at least one. */
  public Column column(String name) {
    Column column = new Column(name, this);
    columns.add(name);
    return column;
  }

  /** Adds a column that is the same in every shard. The verifying key commits to its cells. */
  public Column preprocessedColumn(String name) {
    Column column = new Column(name, this);
    preprocessed.add(name);
    return column;
  }

  /** Adds a constraint: the expression is zero on every row. */
  public Chip assertZero(String name, Expression zero) {
    constraints.add(new Constraint(Objects.requireNonNull(name), Objects.requireNonNull(zero)));
    roots.add(zero);
    return this;
  }

  /**
   * Adds a lookup: each row sends {@code values} on the bus, {@code multiplicity} times. In each
   * shard, every tuple must be received on its bus as often as it is sent, modulo {@link
   * Machine#modulus}. All tuples of a bus have one length.
   */
  public Chip send(
      String name, String bus, Expression multiplicity, List<? extends Expression> values) {
    return add(new Lookup(name, bus, true, multiplicity, List.copyOf(values)));
  }

  /**
   * Adds a lookup that receives what others {@link #send}. If {@code multiplicity} is a column that
   * nothing else reads, the chip's table may lack it, and the import then counts it.
   */
  public Chip receive(
      String name, String bus, Expression multiplicity, List<? extends Expression> values) {
    return add(new Lookup(name, bus, false, multiplicity, List.copyOf(values)));
  }

  OwnChip describe(Machine.Builder builder, List<String> publicValues) {
    Set<String> taken = new HashSet<>(publicValues);
    taken.addAll(columns);
    taken.addAll(preprocessed);
    Printer printer = new Printer(roots, taken);
    if (!Set.<Object>of(this, builder).containsAll(printer.owners())) {
      throw new IllegalArgumentException(
          "Chip \"%s\" reads a column of another chip, or a public value of another machine. Connect chips with a lookup."
              .formatted(name));
    }
    return new OwnChip(
        name,
        columns,
        preprocessed,
        printer.definitions(),
        constraints.stream()
            .map(each -> new OwnChip.Formula(each.name(), printer.print(each.zero())))
            .toList(),
        lookups.stream().map(each -> describe(each, printer)).toList());
  }

  private static OwnChip.Message describe(Lookup lookup, Printer printer) {
    return new OwnChip.Message(
        lookup.name(),
        lookup.bus(),
        lookup.send(),
        printer.print(lookup.multiplicity()),
        lookup.values().stream().map(printer::print).toList());
  }

  private Chip add(Lookup lookup) {
    roots.add(Objects.requireNonNull(lookup.multiplicity()));
    roots.addAll(lookup.values());
    lookups.add(lookup);
    return this;
  }
}
