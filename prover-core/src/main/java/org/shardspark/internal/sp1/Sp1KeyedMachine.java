package org.shardspark.internal.sp1;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardspark.internal.air.Chip;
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
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.chain.RiscvChain;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.format.TraceRules;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.PublicValueRules;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.MemoryEstimate;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.sp1.replay.RowPrograms;
import org.shardspark.internal.sp1.replay.Sp1Replayer;
import org.shardspark.internal.system.KeyRules;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.system.Security;
import org.shardspark.internal.system.Shape;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.TableShape;

/** One of SP1's machines with a key. */
public record Sp1KeyedMachine(Machine machine, VerifyingKey key) implements KeyedMachine {
  @Override
  public ProofSystem system() {
    return Sp1.SYSTEM;
  }

  @Override
  public String machineName() {
    return machine.name();
  }

  @Override
  public Field field() {
    return KOALA_BEAR;
  }

  @Override
  public KeyRules keyRules(String machineDigest) {
    return new Sp1KeyRules(machine, machineDigest, key);
  }

  @Override
  public Parameters parameters() {
    return machine.parameters();
  }

  /** A word far from the code passes one query with probability at most (1 + rate)/2. */
  @Override
  public Security security() {
    Parameters parameters = parameters();
    double passes = (1 + Math.scalb(1.0, -parameters.logBlowup())) / 2;
    return new Security(
        (int) (-parameters.queries() * Math.log(passes) / Math.log(2))
            + parameters.queryGrindingBits(),
        "from %d queries at blowup %d and %d bits of grinding (unique decoding)"
            .formatted(
                parameters.queries(), 1 << parameters.logBlowup(), parameters.queryGrindingBits()));
  }

  @Override
  public void checkPreprocessed(TraceHeader header) {
    TraceRules.checkPreprocessed(machine, header);
  }

  @Override
  public void checkShard(List<PackedTable> preprocessed, TraceHeader header) {
    TraceRules.checkShard(machine, preprocessed, header);
  }

  @Override
  public Shape shape(List<? extends TableShape> tables) {
    return outline(ShardShape.of(machine, tables));
  }

  @Override
  public Footprint memory(Shape shape) {
    ShardShape own =
        new ShardShape(
            parameters(),
            shape.tables().stream()
                .map(table -> new ShardShape.Table(table.chip(), table.height()))
                .toList());
    Footprint proof = MemoryEstimate.ofShard(own);
    Footprint key = MemoryEstimate.ofKey(own);
    return new Footprint(key.bytes() + proof.bytes(), key.leanBytes() + proof.leanBytes());
  }

  @Override
  public ShardChecker checker(PackedTrace preprocessed) {
    Chip rules = new Chip("", 0, 0, machine.publicValues().air());
    return new ShardChecker(
        KOALA_BEAR,
        /* exactLengths= */ false,
        preprocessed,
        (tables, publicValues) ->
            Stream.concat(Stream.of(rules), shape(tables).chips().stream())
                .map(chip -> new Member(chip, publicValues, publicValueNames(chip)))
                .toList());
  }

  @Override
  public boolean splits() {
    return true;
  }

  @Override
  public ShardProver openProver(Backend backend, PackedTrace preprocessed) {
    return adopt(Prover.open(backend, machine, key, preprocessed));
  }

  /** The prover has this machine and key. */
  ShardProver adopt(Prover prover) {
    return new ShardProver(
        (shard, options) -> prover.prove(shard, options).map(this::bind),
        prover::commit,
        prover::close);
  }

  @Override
  public Optional<Replayer> replayer(String machineDigest, PackedTrace preprocessed) {
    return machineDigest.equals(Sp1KeyRules.ZKVM_DIGEST)
        ? Optional.of(new Sp1Replayer(machine, preprocessed, RowPrograms.ALL))
        : Optional.empty();
  }

  @Override
  public ProofCodec<Proof> codec() {
    return ShardProofs.CODEC.map(this::bind, Proof::encode);
  }

  @Override
  public boolean runsPrograms() {
    return machine.chain() == Machine.Chain.SP1_RISCV;
  }

  @Override
  public Optional<Links> links() {
    return machine.links();
  }

  @Override
  public Optional<Chain> chain() {
    return RiscvChain.of(machine.chain(), key).or(this::linkedChain);
  }

  @Override
  public Optional<Chain> chain(List<Integer> backedDigest) {
    return RiscvChain.of(machine.chain(), key, backedDigest).or(this::linkedChain);
  }

  @Override
  public Optional<List<Integer>> outputDigest(List<Integer> publicValues) {
    return runsPrograms()
        ? Optional.of(PublicField.OUTPUT_DIGEST.of(publicValues))
        : Optional.empty();
  }

  @Override
  public boolean claimsProofs(List<Integer> publicValues) {
    PublicField digest = PublicField.DEFERRED_DIGEST;
    return runsPrograms() && !digest.of(publicValues).equals(digest.zero());
  }

  static Shape outline(ShardShape shape) {
    return new Shape(
        shape.tables().stream()
            .map(table -> new Shape.Table(table.chip(), table.height()))
            .toList());
  }

  private Optional<Chain> linkedChain() {
    PublicValueRules rules = machine.publicValues();
    return links()
        .map(
            links ->
                new LinkedChain(links, rules.air().namesOfPublicValues(rules.used()), KOALA_BEAR));
  }

  private List<String> publicValueNames(Chip chip) {
    List<String> own = chip.air().publicValueNames();
    return own.isEmpty() ? machine.publicValues().air().publicValueNames() : own;
  }

  private Proof bind(ShardProof proof) {
    return new Sp1Proof(machine, key, proof);
  }
}
