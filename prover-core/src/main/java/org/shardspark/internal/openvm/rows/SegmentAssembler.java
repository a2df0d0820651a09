package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** The row programs of one of OpenVM's machines. The bridge chooses the chips that it records. */
public final class SegmentAssembler implements Assembler {
  private final Machine machine;
  private final Map<String, RowProgram> programs = new ConcurrentHashMap<>();
  private @Nullable LookupCounts counts;

  public SegmentAssembler(Machine machine) {
    this.machine = machine;
  }

  @Override
  public Witness assemble(List<Records> recorded, ByteBuffer shared, PackedTrace filled) {
    List<RecordedWitness.Table> tables = new ArrayList<>();
    for (int t = 0; t < filled.tables().size(); t++) {
      tables.add(new RecordedWitness.Packed(filled.slice(t, 0, filled.tables().get(t).width())));
    }
    for (Records table : recorded) {
      RowProgram program =
          programs.computeIfAbsent(
              table.chip(), chip -> program(table.program(), component(chip).chip()));
      tables.add(new RecordedWitness.Recorded(program, table.words(), table.height()));
    }
    tables.sort(
        Comparator.comparingInt((TableShape table) -> -table.height())
            .thenComparingInt(table -> component(table.chip()).id()));
    return machine.chain() == Machine.Chain.OPENVM_SEGMENTS
        ? new RecordedWitness(
            filled.publicValues(), tables, Map.of(Step.INSTRUCTIONS, shared), counts(filled))
        : new RecordedWitness(
            filled.publicValues(), tables, Map.of(FinalQueries.RUNS, shared), Derivation.NONE);
  }

  private synchronized LookupCounts counts(PackedTrace segment) {
    if (counts == null) {
      counts = new LookupCounts(machine, segment);
    }
    return counts;
  }

  private Component component(String chip) {
    return machine.component(chip).orElseThrow();
  }

  private static RowProgram program(String name, Chip chip) {
    return switch (name) {
      case "BaseAlu" -> ofSteps(chip, Arithmetic::baseAlu);
      case "LessThan" -> ofSteps(chip, Arithmetic::lessThan);
      case "Shift" -> ofSteps(chip, Arithmetic::shift);
      case "Mul" -> ofSteps(chip, Arithmetic::multiplication);
      case "MulHigh" -> ofSteps(chip, Arithmetic::multiplicationHigh);
      case "BranchEqual" -> ofSteps(chip, Jumps::branchEqual);
      case "BranchLessThan" -> ofSteps(chip, Jumps::branchLessThan);
      case "JalOrLui" -> ofSteps(chip, Jumps::jalOrLui);
      case "Jalr" -> ofSteps(chip, Jumps::jalr);
      case "Auipc" -> ofSteps(chip, Jumps::auipc);
      case "LoadOrStore" -> ofSteps(chip, Transfers::loadOrStore);
      case "LoadSigned" -> ofSteps(chip, Transfers::loadSigned);
      case "Poseidon2" -> Hashes.poseidon2(chip);
      case "Keccak" -> Hashes.keccak(chip);
      case "FinalPolyQueryEval" -> FinalQueries.of(chip);
      default -> throw new IllegalArgumentException("There is no row program " + name + ".");
    };
  }

  private static RowProgram ofSteps(Chip chip, Consumer<Step> fill) {
    return new RowProgram(BABY_BEAR, chip, Step.SHAPE, row -> fill.accept(new Step(row)));
  }
}
