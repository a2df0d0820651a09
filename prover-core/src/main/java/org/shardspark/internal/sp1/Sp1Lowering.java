package org.shardspark.internal.sp1;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.ownair.ChipCompiler;
import org.shardspark.internal.ownair.CompiledChip;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.ownair.OwnRules;
import org.shardspark.internal.ownair.SameChips;
import org.shardspark.internal.ownair.ShardWriter;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.MachineJson;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.PublicValueRules;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.trace.PackedTrace;

/** A user's own AIR as a machine of SP1, at the strength of its core proofs. */
final class Sp1Lowering implements Lowering {
  /** SP1's verifier takes no other number. */
  private static final int PUBLIC_VALUES = 187;

  private static final int MIN_LOG_HEIGHT = 8;
  private static final int MAX_LOG_ROWS = 22;
  private static final int MAX_LOG_STACKING_HEIGHT = 21;

  private final OwnMachine own;
  private final Optional<Links> links;
  private final List<Chip> chips = new ArrayList<>();
  private final List<ShardWriter.Slot> slots = new ArrayList<>();

  /** Throws {@link MalformedException} for what SP1 cannot prove. */
  Sp1Lowering(OwnMachine own) {
    this.own = own;
    this.links = own.linksIn(KOALA_BEAR);
    requireRange(
        "for SP1, the number of public values", own.shardValues().size(), 0, PUBLIC_VALUES);
    for (CompiledChip chip : ChipCompiler.compile(own, KOALA_BEAR)) {
      chips.add(Sp1Chips.lower(chip));
      slots.add(chip.slot());
    }
    if (lookupCount() < 2 || chips.stream().allMatch(chip -> chip.preprocessedWidth() == 0)) {
      chips.add(Sp1Chips.anchor());
      slots.add(new ShardWriter.Slot(OwnRules.ANCHOR, 1, 1, true));
    }
    chips.sort(Comparator.comparing(Chip::name, Sp1Lowering::compareBytewise));
    slots.sort(Comparator.comparing(ShardWriter.Slot::chip, Sp1Lowering::compareBytewise));
  }

  static boolean admits(OwnMachine own) {
    return own.shardValues().size() <= PUBLIC_VALUES
        && ChipCompiler.compile(own, KOALA_BEAR).stream()
            .allMatch(chip -> Sp1Chips.objection(chip).isEmpty());
  }

  @Override
  public ProofSystem system() {
    return Sp1.SYSTEM;
  }

  @Override
  public Field field() {
    return KOALA_BEAR;
  }

  /** A shard makes fewer than p lookups, so that their count cannot wrap around. */
  @Override
  public int maxLogRows() {
    return Math.min(MAX_LOG_ROWS, Bits.logCeiling(KOALA_BEAR.p() / lookupCount() + 1L) - 1);
  }

  @Override
  public boolean needsPowersOfTwo() {
    return false;
  }

  @Override
  public ShardWriter shardWriter() {
    int count = own.shardValues().size();
    return new ShardWriter(
        List.copyOf(slots), false, new ShardWriter.PublicValues(count, 1, PUBLIC_VALUES - count));
  }

  @Override
  public Keyed setUp(Size size, PackedTrace preprocessed, Backend backend) {
    int logStacked = clamp(size.logStackingHeight(), MAX_LOG_STACKING_HEIGHT);
    int logRows = Math.min(maxLogRows(), Math.max(size.logRows(), logStacked));
    Machine machine = machine(parameters(logRows, logStacked));
    MachineFile.Written file = MachineJson.write(machine);
    try (Prover prover =
        Prover.setUp(
            backend, machine, root -> Sp1KeyRules.ownKey(file.digest(), root), preprocessed)) {
      return new Keyed(file, KeyCodec.encode(prover.key()));
    }
  }

  @Override
  public void requireSame(KeyedMachine keyedMachine) {
    Machine found = ((Sp1KeyedMachine) keyedMachine).machine();
    Parameters parameters = found.parameters();
    Machine expected =
        machine(
            parameters(
                clamp(parameters.maxLogRows(), maxLogRows()),
                clamp(parameters.logStackingHeight(), MAX_LOG_STACKING_HEIGHT)));
    require(found.links().equals(links), "it has other links");
    SameChips.check(expected.chips(), found.chips());
    require(parameters.equals(expected.parameters()), "its parameters are not SP1's");
    PublicValueRules rules = found.publicValues();
    require(
        rules.count() == PUBLIC_VALUES
            && rules.used() == own.shardValues().size()
            && rules.longestTuple() == 0
            && rules.air().nodes().isEmpty(),
        "it has other public values");
    require(
        found.chain() == expected.chain()
            && found.clusters().equals(expected.clusters())
            && found.required().equals(expected.required()),
        "it admits other shards");
  }

  private static Parameters parameters(int maxLogRows, int logStackingHeight) {
    return new Parameters(
        maxLogRows,
        logStackingHeight,
        /* logBlowup= */ 2,
        /* queries= */ 124,
        /* lookupGrindingBits= */ 12,
        /* batchGrindingBits= */ 5,
        /* queryGrindingBits= */ 16);
  }

  private Machine machine(Parameters parameters) {
    List<String> names = new ArrayList<>(own.shardValues());
    names.addAll(Collections.nCopies(PUBLIC_VALUES - names.size(), ""));
    Air named = new Air(KOALA_BEAR, List.of(), List.of(), List.of(), List.of(), names);
    return new Machine(
            own.name(),
            Machine.Chain.NONE,
            parameters,
            new PublicValueRules(PUBLIC_VALUES, own.shardValues().size(), 0, named),
            List.copyOf(chips),
            List.of(chipsThat(slot -> true)),
            chipsThat(ShardWriter.Slot::required))
        .withLinks(links);
  }

  private static int clamp(int logHeight, int most) {
    return Math.min(Math.max(logHeight, MIN_LOG_HEIGHT), most);
  }

  private Set<String> chipsThat(Predicate<ShardWriter.Slot> chosen) {
    return slots.stream().filter(chosen).map(ShardWriter.Slot::chip).collect(Collectors.toSet());
  }

  private int lookupCount() {
    return chips.stream().mapToInt(chip -> chip.air().lookups().size()).sum();
  }

  private static int compareBytewise(String a, String b) {
    return Arrays.compareUnsigned(
        a.getBytes(StandardCharsets.UTF_8), b.getBytes(StandardCharsets.UTF_8));
  }
}
