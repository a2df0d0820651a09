package org.shardspark.internal.openvm;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.chain.Chain;
import org.shardspark.internal.chain.LinkedChain;
import org.shardspark.internal.check.Member;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.openvm.chain.SegmentChain;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.openvm.format.TraceRules;
import org.shardspark.internal.openvm.machine.LookupBounds;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.prover.MemoryEstimate;
import org.shardspark.internal.openvm.prover.Prover;
import org.shardspark.internal.openvm.rows.SegmentAssembler;
import org.shardspark.internal.openvm.security.Soundness;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.KeyRules;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.OutputRoot;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.system.Security;
import org.shardspark.internal.system.Shape;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.TableShape;

/** One of OpenVM's machines with a key. */
public record OpenVmKeyedMachine(Machine machine, LookupBounds lookupBounds, VerifyingKey key)
    implements KeyedMachine {
  @Override
  public ProofSystem system() {
    return OpenVm.SYSTEM;
  }

  @Override
  public String machineName() {
    return machine.name();
  }

  @Override
  public Field field() {
    return BABY_BEAR;
  }

  @Override
  public KeyRules keyRules(String machineDigest) {
    return new OpenVmKeyRules(machine, machineDigest, key);
  }

  @Override
  public Parameters parameters() {
    return machine.parameters();
  }

  @Override
  public Security security() {
    Soundness.Term weakest = Soundness.weakest(machine, lookupBounds);
    return new Security(
        (int) Math.max(0, weakest.bits()), "round by round, least at " + weakest.step());
  }

  @Override
  public void checkPreprocessed(TraceHeader header) {
    new TraceRules(machine, key).checkPreprocessed(header);
  }

  /** The key has the heights of the fixed columns. */
  @Override
  public void checkShard(List<PackedTable> preprocessed, TraceHeader header) {
    new TraceRules(machine, key).checkShard(header);
  }

  @Override
  public Shape shape(List<? extends TableShape> tables) {
    return outline(SegmentShape.of(machine, tables));
  }

  @Override
  public Footprint memory(Shape shape) {
    List<SegmentShape.Table> tables =
        shape.tables().stream()
            .map(table -> SegmentShape.Table.of(machine, table.chip().name(), table.height()))
            .toList();
    Footprint proof = MemoryEstimate.ofSegment(new SegmentShape(parameters(), tables));
    long resident = MemoryEstimate.ofKey(machine, key);
    return new Footprint(resident + proof.bytes(), resident + proof.leanBytes());
  }

  @Override
  public ShardChecker checker(PackedTrace preprocessed) {
    return new ShardChecker(BABY_BEAR, /* exactLengths= */ true, preprocessed, this::members);
  }

  @Override
  public boolean splits() {
    return false;
  }

  @Override
  public ShardProver openProver(Backend backend, PackedTrace preprocessed) {
    Prover prover = Prover.open(backend, machine, key, preprocessed);
    return new ShardProver(
        (shard, options) -> prover.prove(shard, options).map(this::bind),
        prover::commit,
        prover::close);
  }

  @Override
  public Optional<Replayer> replayer(String machineDigest, PackedTrace preprocessed) {
    return Optional.empty();
  }

  @Override
  public Optional<Assembler> assembler() {
    return Optional.of(new SegmentAssembler(machine));
  }

  @Override
  public ProofCodec<Proof> codec() {
    return SegmentProofs.CODEC.map(this::bind, Proof::encode);
  }

  @Override
  public boolean runsPrograms() {
    return key.start().isPresent();
  }

  @Override
  public Optional<Links> links() {
    return machine.links();
  }

  @Override
  public Optional<Chain> chain() {
    return key.start().<Chain>map(SegmentChain::new).or(() -> links().map(this::linkedChain));
  }

  @Override
  public Optional<List<Integer>> outputDigest(List<Integer> publicValues) {
    return Optional.empty();
  }

  @Override
  public Optional<OutputRoot> outputRoot(List<Integer> publicValues) {
    return Rv32im.isKey(machine, key)
        ? Optional.of(new LastMemory(SegmentChain.lastRoot(publicValues)))
        : Optional.empty();
  }

  static Shape outline(SegmentShape shape) {
    return new Shape(
        shape.tables().stream()
            .map(table -> new Shape.Table(table.chip(), 1 << table.logHeight()))
            .toList());
  }

  private Chain linkedChain(Links links) {
    List<String> names =
        machine.components().stream()
            .flatMap(each -> each.chip().air().namesOfPublicValues(each.publicValues()).stream())
            .toList();
    return new LinkedChain(links, names, BABY_BEAR);
  }

  private List<Member> members(List<? extends TableShape> tables, List<Integer> publicValues) {
    SegmentShape shape = SegmentShape.of(machine, tables);
    return shape.tables().stream()
        .sorted(Comparator.comparingInt(table -> table.component().id()))
        .map(
            table ->
                new Member(
                    table.chip(),
                    shape.publicValuesOf(table.component(), publicValues),
                    table.chip().air().publicValueNames()))
        .toList();
  }

  private Proof bind(SegmentProof proof) {
    return new OpenVmProof(machine, key, proof);
  }
}
