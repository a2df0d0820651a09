package org.shardspark.internal.openvm.prover;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.zerocheck.LoweredChip;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.proof.WhirProof;
import org.shardspark.internal.openvm.protocol.Preamble;
import org.shardspark.internal.prover.Committed;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProofRun;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Witness;

/**
 * Proves segments of one program on one back end. It holds the commitments to the fixed columns
 * until it is closed. Several threads may prove at once.
 */
public final class Prover implements AutoCloseable {
  private final Backend backend;
  private final Machine machine;
  private final VerifyingKey key;
  private final Code code;
  private final Workspace keyWorkspace;
  private final FixedColumns fixed;
  private final Map<Chip, LoweredChip> lowered = new ConcurrentHashMap<>();

  private Prover(Backend backend, Machine machine, VerifyingKey key, PackedTrace columns) {
    this.backend = backend;
    this.machine = machine;
    this.key = key;
    this.code = new Code(machine.parameters());
    this.keyWorkspace = backend.openResident(BABY_BEAR, MemoryEstimate.ofKey(machine, key));
    try {
      this.fixed = new FixedColumns(keyWorkspace, code, machine, key, columns);
    } catch (RuntimeException e) {
      keyWorkspace.close();
      throw e;
    }
  }

  /** Throws {@link BadInputException} if {@code key} does not commit to the columns. */
  public static Prover open(
      Backend backend, Machine machine, VerifyingKey key, PackedTrace preprocessed) {
    return new Prover(backend, machine, key, preprocessed);
  }

  /** The witness's shape must have been checked against the machine and the key. */
  public ProvedShard<SegmentProof> prove(Witness witness, ProofOptions options) {
    SegmentShape shape = SegmentShape.of(machine, witness.tables());
    try (Workspace workspace = workspaceFor(shape)) {
      ProofRun<Parameters> run =
          new ProofRun<>(Poseidon2.of(BABY_BEAR), workspace, machine.parameters(), options);
      return new ProvedShard<>(prove(run, shape, witness), run.times());
    }
  }

  /** The main commitment that the segment's proof has, for a fraction of the proof's work. */
  public Digest commit(Witness witness) {
    SegmentShape shape = SegmentShape.of(machine, witness.tables());
    try (Workspace workspace = workspaceFor(shape)) {
      return new Committed(workspace, code, code.stack(workspace, witness)).root();
    }
  }

  @Override
  public void close() {
    keyWorkspace.close();
  }

  private Workspace workspaceFor(SegmentShape shape) {
    return backend.open(BABY_BEAR, MemoryEstimate.ofSegment(shape, this::lower));
  }

  private SegmentProof prove(ProofRun<Parameters> run, SegmentShape shape, Witness witness) {
    List<SegmentProof.ChipHeader> headers = headers(shape, witness.publicValues());
    Matrix stacked = run.stage(Stage.UPLOAD, () -> code.stack(run.workspace, witness));
    Segment segment =
        run.stage(
            Stage.COMMIT,
            () ->
                new Segment.Builder(run.workspace, fixed, this::lower)
                    .build(
                        shape,
                        witness,
                        new Committed(run.workspace, code, stacked),
                        allPublicValues(headers)));
    Digest root = segment.commitments().get(0).root();
    Preamble.observe(run.challenger, machine, key, root, headers);
    GkrProver.Result gkr = run.stage(Stage.LOGUP_GKR, () -> new GkrProver(run, segment).prove());
    ZerocheckProver.Result zerocheck =
        run.stage(Stage.ZEROCHECK, () -> new ZerocheckProver(run, segment).prove(gkr));
    ReductionProver.Result reduction =
        run.stage(Stage.REDUCTION, () -> new ReductionProver(run, segment).prove(zerocheck));
    WhirProof whir =
        run.stage(
            Stage.WHIR,
            () -> new WhirProver(run, code, segment.commitments()).prove(reduction.point()));
    return new SegmentProof(root, headers, gkr.proof(), zerocheck.proof(), reduction.proof(), whir);
  }

  private List<SegmentProof.ChipHeader> headers(SegmentShape shape, List<Integer> publicValues) {
    List<SegmentProof.ChipHeader> headers =
        new ArrayList<>(
            Collections.nCopies(machine.components().size(), SegmentProof.ChipHeader.ABSENT));
    for (SegmentShape.Table table : shape.tables()) {
      Component component = table.component();
      headers.set(
          component.id(),
          new SegmentProof.ChipHeader(
              Optional.of(table.logHeight()),
              key.cachedRoots(component),
              shape.publicValuesOf(component, publicValues)));
    }
    return headers;
  }

  /** A chip's code is compiled once, so its public values keep their place whatever is absent. */
  private List<Integer> allPublicValues(List<SegmentProof.ChipHeader> headers) {
    List<Integer> values = new ArrayList<>();
    for (Component component : machine.components()) {
      List<Integer> own = headers.get(component.id()).publicValues();
      values.addAll(own.isEmpty() ? Collections.nCopies(component.publicValues(), 0) : own);
    }
    return values;
  }

  private LoweredChip lower(Chip chip) {
    return lowered.computeIfAbsent(
        chip,
        absent ->
            new LoweredChip(
                chip,
                machine.components().stream()
                    .takeWhile(component -> component.chip() != chip)
                    .mapToInt(Component::publicValues)
                    .sum()));
  }
}
