package org.shardspark.internal.openvm;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.format.MalformedException.requireRange;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.Limits;
import org.shardspark.internal.format.MachineFile;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.openvm.format.KeyJson;
import org.shardspark.internal.openvm.format.MachineWriter;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.prover.PreprocessedRoots;
import org.shardspark.internal.openvm.security.Presets;
import org.shardspark.internal.ownair.ChipCompiler;
import org.shardspark.internal.ownair.CompiledChip;
import org.shardspark.internal.ownair.NodePool;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.ownair.OwnRules;
import org.shardspark.internal.ownair.SameChips;
import org.shardspark.internal.ownair.ShardWriter;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.trace.PackedTrace;

/** A user's own AIR as a machine of OpenVM, at the parameters of its presets. */
final class OpenVmLowering implements Lowering {
  private final OwnMachine own;
  private final Optional<Links> links;
  private final List<CompiledChip> chips;

  /** The chips that have the public values. In OpenVM, each has a copy of its own. */
  private final List<CompiledChip> holders;

  private final List<Component> components = new ArrayList<>();
  private final int degree;

  /** Throws {@link MalformedException} for what OpenVM cannot prove. */
  OpenVmLowering(OwnMachine own) {
    this.own = own;
    this.links = own.linksIn(BABY_BEAR);
    this.chips = ChipCompiler.compile(own, BABY_BEAR);
    this.holders = chips.stream().filter(chip -> !chip.publicValues().isEmpty()).toList();
    requireRange(
        "for OpenVM, the number of public values times that of the chips that read any",
        holders.size() * own.shardValues().size(),
        0,
        Limits.MAX_PUBLIC_VALUES);
    int most = 0;
    for (CompiledChip chip : chips) {
      List<CompiledChip.Demand> demands = chip.demands();
      for (CompiledChip.Demand demand : demands) {
        demand
            .degreeObjection(Parameters.MAX_DEGREE, "OpenVM")
            .ifPresent(MalformedException::refuse);
        most = Math.max(most, demand.degree());
      }
      components.add(
          new Component(
              components.size(),
              chip.lower(pool -> lookups(chip, pool), chip.publicValues()),
              List.of(),
              chip.publicValues().size(),
              chip.required(),
              demands.stream().anyMatch(CompiledChip.Demand::readsNextRow)));
    }
    this.degree = most;
  }

  @Override
  public ProofSystem system() {
    return OpenVm.SYSTEM;
  }

  @Override
  public Field field() {
    return BABY_BEAR;
  }

  @Override
  public int maxLogRows() {
    return Presets.maxLogStackingHeight(degree);
  }

  @Override
  public boolean needsPowersOfTwo() {
    return true;
  }

  @Override
  public ShardWriter shardWriter() {
    return new ShardWriter(
        chips.stream().map(CompiledChip::slot).toList(),
        true,
        new ShardWriter.PublicValues(own.shardValues().size(), holders.size(), 0));
  }

  @Override
  public Keyed setUp(Size size, PackedTrace preprocessed, Backend backend) {
    Machine machine = machine(Math.max(size.logRows(), size.logStackingHeight()));
    MachineFile.Written file = MachineWriter.write(machine, Presets.LOOKUP_BOUNDS);
    Map<String, VerifyingKey.Fixed> fixed =
        PreprocessedRoots.commit(backend, machine, preprocessed);
    return new Keyed(
        file, KeyJson.encode(OpenVmKeyRules.ownPreHash(file.digest(), fixed.values()), fixed));
  }

  @Override
  public void requireSame(KeyedMachine keyedMachine) {
    OpenVmKeyedMachine keyed = (OpenVmKeyedMachine) keyedMachine;
    Machine found = keyed.machine();
    Machine expected = machine(found.parameters().logStackingHeight());
    require(found.links().equals(links), "it has other links");
    SameChips.check(chipsOf(expected), chipsOf(found));
    require(
        found.parameters().equals(expected.parameters())
            && keyed.lookupBounds().equals(Presets.LOOKUP_BOUNDS),
        "its parameters are not OpenVM's");
    require(
        found.chain() == expected.chain()
            && found.heightLimits().equals(expected.heightLimits())
            && found.components().stream().allMatch(this::isAsLowered),
        "it admits other shards");
  }

  private boolean isAsLowered(Component found) {
    Component ours = components.get(found.id());
    return found.cachedWidths().isEmpty()
        && found.publicValues() == ours.publicValues()
        && found.required() == ours.required()
        && found.readsNext() == ours.readsNext();
  }

  private List<Lookup> lookups(CompiledChip chip, NodePool pool) {
    List<Lookup> lookups = new ArrayList<>();
    for (Lookup lookup : chip.air().lookups()) {
      int count = lookup.send() ? lookup.multiplicity() : pool.add(Op.NEG, lookup.multiplicity());
      lookups.add(lookup.as(lookup.bus(), true, count, lookup.values()));
    }
    if (holders.size() > 1 && !chip.publicValues().isEmpty()) {
      lookups.addAll(
          ties(chip.equals(holders.get(0)) ? holders.size() - 1 : BABY_BEAR.negate(1), pool));
    }
    return lookups;
  }

  /**
   * Makes the copies of the public values equal: the first holder sends its own once for each other
   * holder, which receives its own. Each tuple has a bus that follows the user's.
   */
  private List<Lookup> ties(int count, NodePool pool) {
    int multiplicity = pool.add(Op.MUL, pool.add(Op.FIRST_ROW, 0), pool.add(Op.CONST, count));
    int firstBus = own.buses().size();
    int all = own.shardValues().size();
    List<Lookup> ties = new ArrayList<>();
    for (int first = 0; first < all; first += OwnRules.MAX_TUPLE) {
      List<Integer> values =
          IntStream.range(first, Math.min(all, first + OwnRules.MAX_TUPLE))
              .mapToObj(index -> pool.add(Op.PUBLIC, index))
              .toList();
      ties.add(new Lookup(firstBus + ties.size(), true, multiplicity, values, "public values", ""));
    }
    return ties;
  }

  /** Every lookup has the weight 1, so the limit on all buses implies that on each. */
  private Machine machine(int logStackingHeight) {
    List<Integer> weights =
        components.stream().map(each -> each.chip().air().lookups().size()).toList();
    return new Machine(
        own.name(),
        Machine.Chain.NONE,
        Presets.nearest(logStackingHeight, degree),
        List.copyOf(components),
        List.of(new Machine.HeightLimit(weights, Presets.LOOKUP_BOUNDS.maxLookups())),
        links);
  }

  private static List<Chip> chipsOf(Machine machine) {
    return machine.components().stream().map(Component::chip).toList();
  }
}
