package org.shardspark.internal.importer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.OwnBatch;
import org.shardspark.internal.ownair.CountedColumn;
import org.shardspark.internal.ownair.OwnChip;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.table.Header;
import org.shardspark.internal.table.MissingColumnsException;
import org.shardspark.internal.table.Source;

/** Collects the tables of a machine, and refuses what is wrong before any is read. */
public final class Inputs {
  record Sourced(Input input, Source source) {}

  /** The tables to read, in the machine's order, and the columns that they leave to be counted. */
  record Plan(List<Sourced> tables, List<CountedColumn> counted) {}

  private final OwnBatch batch;
  private final List<CountedColumn> countable;
  private final Map<String, Given> traces = new HashMap<>();
  private final Map<String, Given> preprocessed = new HashMap<>();
  private @Nullable Given publicValues;

  public Inputs(OwnMachine machine) {
    this.batch = new OwnBatch(machine);
    this.countable = CountedColumn.allOf(machine, batch.field());
  }

  public void trace(String chip, Given table) {
    add(traces, chip(chip), table);
  }

  public void preprocessed(String chip, Given table) {
    require(
        !chip(chip).preprocessedColumns().isEmpty(),
        "Chip \"%s\" has no preprocessed columns. Give its table as a trace.".formatted(chip));
    require(
        table.shardColumn().isEmpty(),
        "Preprocessed columns are the same in every shard. Give them with no shard column.");
    add(preprocessed, chip(chip), table);
  }

  public void publicValues(Given table) {
    require(
        !batch.machine().publicValues().isEmpty(),
        "The machine has no public values. Leave them out.");
    require(publicValues == null, "The public values are given twice. Give them in one table.");
    publicValues = table;
  }

  OwnBatch batch() {
    return batch;
  }

  /** Reads the headers of the traces that may lack a column. */
  Plan plan() {
    require(!traces.isEmpty(), "No chip has a trace. Give at least one.");
    Plan plan = new Plan(new ArrayList<>(), new ArrayList<>());
    batch.machine().chips().forEach(chip -> addChip(chip, plan));
    require(
        plan.tables().stream()
                .map(Sourced::input)
                .filter(input -> input.mainWidth() > 0)
                .map(input -> input.shardColumn() != null)
                .distinct()
                .count()
            <= 1,
        "Some traces have a shard column, and some have none. Give each one.");
    List<String> names = batch.machine().publicValues();
    require(
        names.isEmpty() || publicValues != null,
        "The machine has the public values %s. Give them.".formatted(Header.list(names)));
    if (publicValues != null) {
      plan.tables().add(sourced("The public values", "", names, names.size(), publicValues));
    }
    return plan;
  }

  private OwnChip chip(String name) {
    List<String> names = batch.machine().chips().stream().map(OwnChip::name).toList();
    require(
        names.contains(name),
        "The machine has no chip %s. Name one of %s."
            .formatted(Header.quote(name), Header.list(names)));
    return batch.machine().chip(name).orElseThrow();
  }

  private void addChip(OwnChip chip, Plan plan) {
    String subject = "Chip " + Header.quote(chip.name());
    Given trace = traces.get(chip.name());
    Given fixed = preprocessed.get(chip.name());
    List<CountedColumn> free =
        countable.stream().filter(column -> column.chip().equals(chip.name())).toList();
    if (trace != null) {
      List<String> columns =
          fixed != null
              ? chip.columns()
              : Stream.concat(chip.columns().stream(), chip.preprocessedColumns().stream())
                  .toList();
      Sourced whole = sourced(subject, chip.name(), columns, chip.columns().size(), trace);
      List<CountedColumn> counted = absentFrom(whole, free);
      plan.counted().addAll(counted);
      Input rest = whole.input().without(counted.stream().map(CountedColumn::name).toList());
      plan.tables().add(new Sourced(rest, trace.source()));
    } else if (fixed != null && free.size() == chip.columns().size()) {
      plan.counted().addAll(free);
    }
    if (fixed != null) {
      plan.tables()
          .add(
              sourced(
                  subject + ", preprocessed", chip.name(), chip.preprocessedColumns(), 0, fixed));
    }
  }

  /** A table that would have no column left was given for these, so it must have them. */
  private static List<CountedColumn> absentFrom(Sourced table, List<CountedColumn> free) {
    Input input = table.input();
    if (free.isEmpty() || free.size() == input.columns().size()) {
      return List.of();
    }
    return input.blaming(
        () -> {
          try {
            table.source().requireColumns(input.wanted());
            return List.of();
          } catch (MissingColumnsException e) {
            return free.stream().filter(column -> e.columns().contains(column.name())).toList();
          }
        });
  }

  private Sourced sourced(
      String subject, String chip, List<String> columns, int mainWidth, Given table) {
    Input input =
        new Input(
            subject,
            chip,
            List.copyOf(columns),
            mainWidth,
            List.copyOf(table.order()),
            table.shardColumn().orElse(null),
            batch.field(),
            chip.isEmpty() ? 1 : batch.maxRows(chip(chip)));
    return new Sourced(input, table.source());
  }

  private static void add(Map<String, Given> tables, OwnChip chip, Given table) {
    require(
        table.source().hasOrder() || !table.order().isEmpty(),
        "The DataFrame of %s has no order of its own. Name the columns that order its rows."
            .formatted(chip));
    require(
        tables.putIfAbsent(chip.name(), table) == null,
        "The table of %s is given twice. Give one file, or one folder of files.".formatted(chip));
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new BadInputException(problem);
    }
  }
}
