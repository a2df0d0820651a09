package org.shardspark.internal.sp1.prover;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProofRun;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.proof.JaggedProof;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.proof.ZerocheckProof;
import org.shardspark.internal.sp1.protocol.Preamble;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.split.SplitWorkspace;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Stacked;
import org.shardspark.internal.trace.Witness;

/**
 * Proves shards of one program on one back end. It holds the commitment to the preprocessed columns
 * until it is closed. Several threads may prove at once.
 */
public final class Prover implements AutoCloseable {
  private final Backend backend;
  private final Machine machine;
  private final VerifyingKey key;
  private final Workspace keyWorkspace;
  private final JaggedCommitment preprocessed;
  private final LookupFractions fractions = new LookupFractions();

  private Prover(
      Backend backend,
      Machine machine,
      Function<Digest, VerifyingKey> keyFor,
      PackedTrace columns) {
    this.backend = backend;
    this.machine = machine;
    Stacking stacking = Stacking.of(machine.parameters(), columns);
    Footprint footprint = MemoryEstimate.ofKey(stacking, columns.stagingBytes());
    boolean lean = backend.prefersLeanKey(footprint.bytes());
    this.keyWorkspace =
        backend.openResident(KOALA_BEAR, lean ? footprint.leanBytes() : footprint.bytes());
    try {
      if (lean) {
        try (Workspace scratch =
            backend.open(
                KOALA_BEAR, MemoryEstimate.ofMakingALeanKey(stacking, columns.stagingBytes()))) {
          this.preprocessed = commit(scratch, stacking, columns).movedTo(keyWorkspace);
        }
      } else {
        this.preprocessed = commit(keyWorkspace, stacking, columns);
      }
      this.key = keyFor.apply(preprocessed.commitment());
    } catch (RuntimeException e) {
      keyWorkspace.close();
      throw e;
    }
  }

  /** Throws {@link BadInputException} if {@code key} does not commit to the columns. */
  public static Prover open(
      Backend backend, Machine machine, VerifyingKey key, PackedTrace preprocessed) {
    return new Prover(
        backend,
        machine,
        commitment -> {
          if (!commitment.equals(key.preprocessedCommitment())) {
            throw new BadInputException(
                "The verifying key does not commit to the preprocessed columns. Export the batch again.");
          }
          return key;
        },
        preprocessed);
  }

  /** For a program that has no key yet: {@code keyFor} makes one from the columns' commitment. */
  public static Prover setUp(
      Backend backend,
      Machine machine,
      Function<Digest, VerifyingKey> keyFor,
      PackedTrace preprocessed) {
    return new Prover(backend, machine, keyFor, preprocessed);
  }

  public VerifyingKey key() {
    return key;
  }

  /** The shard's header must have been checked against the machine and the preprocessed heights. */
  public ProvedShard<ShardProof> prove(Witness shard, ProofOptions options) {
    ShardShape shape = ShardShape.of(machine, shard.tables());
    Reducer reducer = options.reducer();
    int members = reducer.share().count();
    try (Workspace own =
        backend.open(KOALA_BEAR, MemoryEstimate.ofPart(shape, members, shard.stagingBytes()))) {
      Workspace workspace = members == 1 ? own : new SplitWorkspace(own, reducer);
      ProofRun<Parameters> run =
          new ProofRun<>(machine.hashing(), workspace, machine.parameters(), options);
      return new ProvedShard<>(prove(run, shape, shard), run.times());
    }
  }

  /** The main commitment that the shard's proof has, for a fraction of the proof's work. */
  public Digest commit(Witness shard) {
    ShardShape shape = ShardShape.of(machine, shard.tables());
    try (Workspace workspace =
        backend.open(KOALA_BEAR, MemoryEstimate.ofPart(shape, 1, shard.stagingBytes()))) {
      return commit(workspace, shape.main(), shard).commitment();
    }
  }

  private JaggedCommitment commit(Workspace workspace, Stacking stacking, Witness columns) {
    Matrix stacked =
        columns.stack(workspace.rows(), machine.parameters().logStackingHeight(), 0).matrix();
    return JaggedCommitment.of(workspace, machine.hashing(), stacking, stacked);
  }

  private ShardProof prove(ProofRun<Parameters> run, ShardShape shape, Witness shard) {
    Stacked witness =
        run.stage(
            Stage.UPLOAD,
            () -> shard.stack(run.workspace.rows(), run.parameters.logStackingHeight(), 0));
    List<Integer> publicValues = witness.publicValues();
    Matrix stacked = witness.matrix();
    JaggedCommitment main =
        run.stage(
            Stage.COMMIT,
            () -> JaggedCommitment.of(run.workspace, machine.hashing(), shape.main(), stacked));
    Preamble.observe(run.challenger, key, publicValues, main.commitment(), shape);

    Tables tables = DeviceLayout.tables(shape, preprocessed.columns().stacked(), stacked);
    int logTupleSlots = shape.logTupleSlots(machine.publicValues());
    GkrProof gkr =
        run.stage(
            Stage.LOGUP_GKR, () -> new GkrProver(run, tables).prove(fractions, logTupleSlots));
    ZerocheckProof zerocheck =
        run.stage(Stage.ZEROCHECK, () -> new ZerocheckProver(run, tables, publicValues).prove(gkr));
    JaggedProof jagged = new JaggedProver(run, preprocessed, main).prove(zerocheck);

    List<Integer> heights = shape.tables().stream().map(ShardShape.Table::height).toList();
    return new ShardProof(publicValues, main.commitment(), heights, gkr, zerocheck, jagged);
  }

  @Override
  public void close() {
    keyWorkspace.close();
  }
}
