package org.shardspark.internal.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.zerocheck.LoweredChip;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.prover.Sizes;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Stacked;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/**
 * Finds where shards of one program break its rules, with no proof. A back end scans the rows. The
 * host computes what it reports again, with none of the compiler's code and from its own cells if
 * the witness has any, so a fault of the device is a {@link DeviceException}. Several threads may
 * check at once.
 */
public final class ShardChecker {
  /** Code, views and findings, for each column, node and constraint, and each term of a lookup. */
  private static final long PER_PART = 256;

  /** Both sides of each tuple that is shown have findings for every lookup. */
  private static final long PER_LOOKUP = PER_PART + 4L * Long.BYTES * CheckReport.SHOWN;

  /** Lists the members of a shard, in the order of its report. */
  public interface Members {
    List<Member> of(List<? extends TableShape> tables, List<Integer> publicValues);
  }

  private final Field field;
  private final boolean exactLengths;
  private final PackedTrace preprocessed;
  private final Members members;
  private final Map<Chip, LoweredChip> lowered = new ConcurrentHashMap<>();

  /**
   * @param exactLengths whether a tuple differs from itself with zeros at its end
   * @param preprocessed is read for as long as the checker is used
   */
  public ShardChecker(
      Field field, boolean exactLengths, PackedTrace preprocessed, Members members) {
    this.field = field;
    this.exactLengths = exactLengths;
    this.preprocessed = preprocessed;
    this.members = members;
  }

  public List<Member> members(List<? extends TableShape> tables, List<Integer> publicValues) {
    return members.of(tables, publicValues);
  }

  /** The witness's shape must have passed. {@code shard} is its number in the report. */
  public CheckReport check(Backend backend, int shard, Witness witness) {
    return check(backend, shard, witness, step -> {});
  }

  /** {@code ended} is told of the steps {@code upload}, {@code constraints} and {@code lookups}. */
  public CheckReport check(Backend backend, int shard, Witness witness, Consumer<String> ended) {
    List<Witness> witnesses = List.of(witness, preprocessed);
    Footprint footprint =
        footprint(tables(members(witness.tables(), witness.publicValues()), witnesses), witnesses);
    try (Workspace workspace = backend.open(field, footprint)) {
      List<Stacked> stacked = DeviceTables.stack(workspace, witnesses);
      List<Table> tables =
          tables(members(witness.tables(), stacked.get(0).publicValues()), witnesses);
      DeviceTables device = new DeviceTables(workspace, tables, witnesses, stacked);
      ended.accept(Stage.UPLOAD.label());
      ConstraintCheck constraints =
          new ConstraintCheck(
              shard, tables, device.hostRows(), workspace.scans(), device.forConstraints());
      List<FailedConstraint> failures = constraints.failures();
      ended.accept("constraints");
      BalanceCheck.Result balance =
          new BalanceCheck(shard, tables, device.hostRows(), field, exactLengths)
              .run(workspace.scans(), device.forLookups());
      ended.accept("lookups");
      return new CheckReport(
          field.p(),
          1,
          failures.isEmpty() && balance.tuples().isEmpty() ? List.of() : List.of(shard),
          failures,
          balance.tuples(),
          constraints.counts(),
          balance.counts(),
          List.of());
    }
  }

  /** Those that have rows. */
  private List<Table> tables(List<Member> present, List<Witness> witnesses) {
    Map<String, Integer> heights = new HashMap<>();
    for (Witness witness : witnesses) {
      witness.tables().stream()
          .filter(table -> table.width() > 0)
          .forEach(table -> heights.putIfAbsent(table.chip(), table.height()));
    }
    List<Table> tables = new ArrayList<>();
    for (Member member : present) {
      int height = heights.getOrDefault(member.chip().name(), 1);
      if (height > 0) {
        LoweredChip code = lowered.computeIfAbsent(member.chip(), chip -> new LoweredChip(chip, 0));
        tables.add(new Table(member, code, height));
      }
    }
    return tables;
  }

  /** What a witness stages is gone before the table of tuples comes. */
  private static Footprint footprint(List<Table> tables, List<Witness> witnesses) {
    long staged = witnesses.stream().mapToLong(Witness::stagingBytes).sum();
    return Footprint.of(
        Sizes.SMALL_BUFFERS
            + tables.stream().mapToLong(ShardChecker::descriptorBytes).sum()
            + DeviceTables.bytes(tables, witnesses)
            + Math.max(staged, Passes.of(tables).mostBytes()));
  }

  private static long descriptorBytes(Table table) {
    Air air = table.air();
    long terms =
        table.lowered().lookups().stream()
            .flatMap(form -> Stream.concat(Stream.of(form.multiplicity()), form.values().stream()))
            .mapToLong(form -> form.columns().length)
            .sum();
    return PER_PART * (terms + table.chip().width() + air.nodes().size() + air.constraints().size())
        + PER_LOOKUP * air.lookups().size();
  }
}
