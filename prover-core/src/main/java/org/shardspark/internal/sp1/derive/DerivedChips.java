package org.shardspark.internal.sp1.derive;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.derive.Message;
import org.shardspark.internal.backend.derive.Multiplicities;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.sp1.chain.GlobalSum;
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.prover.DeviceLayout;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/**
 * The chips of SP1's RISC-V machine that follow from the lookups of the others, for one program.
 * Several threads may use it at once.
 */
public final class DerivedChips implements Derivation {
  private static final String BYTE = "Byte";
  private static final String GLOBAL = "Global";
  private static final String PROGRAM = "Program";
  private static final String RANGE = "Range";

  public static final Set<String> NAMES = Set.of(BYTE, GLOBAL, PROGRAM, RANGE);

  /** Any order would prove. This is SP1's, so that the proofs have the same bytes. */
  private static final List<String> GLOBAL_SENDERS =
      List.of(
          "SyscallCore",
          "SyscallPrecompile",
          "MemoryGlobalInit",
          "MemoryGlobalFinalize",
          "MemoryLocal");

  private static final int GLOBAL_BUS = 9;

  /** The point of Global's padding rows. */
  private static final List<Integer> FILLER =
      List.of(
          0x3718281,
          0x8284590,
          0x4523536,
          0x0287471,
          0x3526624,
          0x9775724,
          0x7093699,
          1250555984,
          1592495468,
          656721246,
          420301347,
          2125819749,
          819876460,
          17687681);

  /** The forms of a shard's lookups, and the counts of its messages by block, take less. */
  private static final long DESCRIPTOR_BYTES = 4 << 20;

  private final Machine machine;
  private final Multiplicities multiplicities;
  private final Map<Chip, List<Message>> messagesByChip = new ConcurrentHashMap<>();

  /** It keeps nothing of {@code preprocessed}. */
  public DerivedChips(Machine machine, PackedTrace preprocessed) {
    int program = preprocessed.tables().stream().map(TableShape::chip).toList().indexOf(PROGRAM);
    this.machine = machine;
    this.multiplicities =
        new Multiplicities(
            List.of(
                LookupTables.ofBytes(machine.chip(BYTE).orElseThrow()),
                LookupTables.ofRanges(machine.chip(RANGE).orElseThrow()),
                LookupTables.ofInstructions(
                    machine.chip(PROGRAM).orElseThrow(), preprocessed.columns().get(program))));
  }

  public static int globalHeight(long messages) {
    return Math.toIntExact(GlobalTable.heightFor(messages));
  }

  public static GlobalTable globalTable(long start, int height) {
    return new GlobalTable(start, height, GlobalSum.origin(), FILLER);
  }

  @Override
  public List<Integer> complete(Witness.Device device, Matrix main, Witness witness) {
    return fill(device.derivations(), main, witness.tables(), witness.publicValues());
  }

  @Override
  public long stagingBytes(Witness witness) {
    long cells = witness.tables().stream().mapToLong(TableShape::cells).sum();
    long counters =
        witness.tables().stream()
            .filter(table -> NAMES.contains(table.chip()) && !table.chip().equals(GLOBAL))
            .mapToLong(TableShape::cells)
            .sum();
    return DESCRIPTOR_BYTES + Integer.BYTES * Derivations.cellsForCounting(counters, cells);
  }

  /**
   * Writes every cell of these chips, once all others lie end to end in {@code stacked}. Returns
   * the public values with the count and the sum of the global messages in their places.
   */
  public List<Integer> fill(
      Derivations device,
      Matrix stacked,
      List<? extends TableShape> shapes,
      List<Integer> publicValues) {
    List<Tables.Table> tables =
        DeviceLayout.tables(ShardShape.of(machine, shapes), stacked, stacked).tables();
    Tables.Table global = find(tables, GLOBAL).orElseThrow();
    GlobalTable.Total total =
        device.accumulate(
            stacked,
            globalTable(global.mainStart(), global.height()),
            GLOBAL_SENDERS.stream()
                .flatMap(chip -> find(tables, chip).stream())
                .map(this::sender)
                .toList());
    List<Integer> complete = new ArrayList<>(publicValues);
    PublicField.GLOBAL_COUNT.of(complete).set(0, total.messages());
    Collections.copy(PublicField.GLOBAL_SUM.of(complete), total.sum());
    // Global looks up bytes too, so the counting comes last.
    multiplicities.count(device, stacked, tables, machine.publicValues().air(), complete);
    return List.copyOf(complete);
  }

  private Sender<Message> sender(Tables.Table table) {
    return new Sender<>(
        table.mainStart(),
        table.height(),
        messagesByChip.computeIfAbsent(table.chip(), DerivedChips::messages));
  }

  private static List<Message> messages(Chip chip) {
    IntFunction<Quadratic> forms = Quadratic.ofNodes(chip);
    return chip.air().lookups().stream()
        .filter(lookup -> lookup.bus() == GLOBAL_BUS)
        .map(
            lookup ->
                new Message(
                    forms.apply(lookup.multiplicity()),
                    lookup.values().stream().map(forms::apply).toList()))
        .toList();
  }

  private static Optional<Tables.Table> find(List<Tables.Table> tables, String chip) {
    return tables.stream().filter(table -> table.chip().name().equals(chip)).findFirst();
  }
}
