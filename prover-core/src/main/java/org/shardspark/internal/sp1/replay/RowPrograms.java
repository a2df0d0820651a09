package org.shardspark.internal.sp1.replay;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.instruction.InstructionChips;
import org.shardspark.internal.sp1.rows.precompile.PrecompileChips;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.system.SystemChips;

/** Row programs for the chips of SP1's own machine. Each is built when a shard first needs it. */
public final class RowPrograms {
  /** All guests share them, so that a back end compiles each only once. */
  public static final RowPrograms ALL = new RowPrograms(PrecompileChips.all());

  private final List<CallChip> callChips;
  private final Map<String, Function<Chip, RowProgram>> builders = new HashMap<>();
  private final Map<String, RowProgram> built = new ConcurrentHashMap<>();

  /** Those of instructions and memory, and of these precompiles' chips. */
  RowPrograms(List<CallChip> callChips) {
    this.callChips = callChips;
    builders.putAll(InstructionChips.programs());
    builders.putAll(SystemChips.programs());
    callChips.forEach(chip -> builders.put(chip.chip(), chip.program()));
  }

  public boolean covers(String chip) {
    return builders.containsKey(chip);
  }

  /** Of a chip that is covered. */
  public RowProgram of(Chip chip) {
    return built.computeIfAbsent(
        chip.name(), name -> Objects.requireNonNull(builders.get(name), name).apply(chip));
  }

  List<CallChip> callChips() {
    return callChips;
  }
}
