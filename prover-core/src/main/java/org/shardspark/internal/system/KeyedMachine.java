package org.shardspark.internal.system;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.chain.Chain;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.format.TraceHeader;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.TableShape;

/**
 * A machine with its key: all that folders, the job and the commands know of a proof system.
 * Several threads may use it at once.
 */
public interface KeyedMachine {
  ProofSystem system();

  /** As its file has it, so a prover may have chosen it. */
  String machineName();

  Field field();

  /** As {@link ProofSystem#decodeKey} gives it. */
  Object key();

  /** {@code machineDigest} is that of the file from which the machine was read. */
  KeyRules keyRules(String machineDigest);

  /** A record, to be shown. */
  Object parameters();

  Security security();

  /** Throws {@link MalformedException} unless the header is that of the machine's fixed columns. */
  void checkPreprocessed(TraceHeader header);

  /** The same for a shard, given the tables of the fixed columns. */
  void checkShard(List<PackedTable> preprocessed, TraceHeader header);

  /** Of a shard whose header has passed. */
  Shape shape(List<? extends TableShape> tables);

  /** What the key and one proof take of a device. */
  Footprint memory(Shape shape);

  /** It reads the columns, whose header has passed, for as long as it is used. */
  ShardChecker checker(PackedTrace preprocessed);

  /** Whether several executors can prove one shard together. */
  boolean splits();

  /**
   * Throws {@link BadInputException} if the key does not commit to the columns. The caller closes
   * it.
   */
  ShardProver openProver(Backend backend, PackedTrace preprocessed);

  /**
   * For the guest with these columns, whose header has passed, if the machine with this digest has
   * row programs. Otherwise its bridge must record the shards, or build whole traces.
   */
  Optional<Replayer> replayer(String machineDigest, PackedTrace preprocessed);

  /** A new one, if its bridge sends shards as records. */
  default Optional<Assembler> assembler() {
    return Optional.empty();
  }

  ProofCodec<Proof> codec();

  /** Whether its shards are those of a program, whose public values are that program's state. */
  boolean runsPrograms();

  /** Those of an own AIR. {@link #chain} checks them. */
  Optional<Links> links();

  /** New rules for one run, or none if its shards stand alone. */
  Optional<Chain> chain();

  /**
   * The same for a run whose guest may have verified other proofs. Its shards do not show that
   * those hold, so the caller vouches for them: {@code backedDigest} is the field elements of their
   * digest, as a compressed proof of the run has it. Zeros stand for no proofs.
   */
  default Optional<Chain> chain(List<Integer> backedDigest) {
    return chain();
  }

  /** Whether the run whose last shard has these public values relies on other proofs. */
  default boolean claimsProofs(List<Integer> publicValues) {
    return false;
  }

  /** The bytes of the digest of a run's output, if the public values of its last shard have one. */
  Optional<List<Integer>> outputDigest(List<Integer> publicValues);

  /** In place of that digest, for a zkVM that leaves the output in its memory. */
  default Optional<OutputRoot> outputRoot(List<Integer> publicValues) {
    return Optional.empty();
  }
}
