package org.shardspark.internal.executor;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.shardspark.internal.air.Machine;
import org.shardspark.internal.audit.TraceAudit;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.proof.ShardProof;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.prover.Prover;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.ShardShape;

/** Reads, proves, verifies and writes one shard, unless an earlier run has done so. */
final class ShardWork {
  private final JobSpec job;
  private final int shard;
  private final Lease<ExecutorState.OpenBatch> source;
  private final DeviceChoice choice;
  private final Timeline timeline;
  private final HadoopFolder out;

  /** Something done with the shard's trace on the device. */
  private interface DeviceWork<T> {
    T run(Prover prover, PackedTrace trace, Backend backend);
  }

  private record Unverified(ShardProof proof, String device) {}

  ShardWork(
      JobSpec job,
      int shard,
      Lease<ExecutorState.OpenBatch> source,
      DeviceChoice choice,
      Timeline timeline) {
    this.job = job;
    this.shard = shard;
    this.source = source;
    this.choice = choice;
    this.timeline = timeline;
    this.out = job.outFolder();
  }

  ShardOutcome run() {
    return out.has(FileNames.proof(shard)) ? keep().orElseGet(this::prove) : prove();
  }

  private ShardOutcome prove() {
    Unverified made;
    byte[] bytes;
    try {
      made = onDevice(this::proveTrace);
      bytes = step("verify", () -> encodeAndVerify(made.proof()));
    } catch (InvalidException rejection) {
      throw blame(rejection);
    }
    String digest = step("write", () -> write(bytes));
    return new ShardOutcome.Proved(
        timeline.finish(digest, cells(), made.device()),
        made.proof().publicValues(),
        choice.sentence(ExecutorState.describe()));
  }

  /**
   * The device opens while the machine is parsed, and the key is committed while the shard is read.
   * Reading, verifying and writing are outside the turn, and so overlap with other tasks' proving.
   */
  @SuppressWarnings("try")
  private <T> T onDevice(DeviceWork<T> work) {
    Device.Key key = Device.Key.of(choice, job.settings());
    long reserved = choice.gpu().isPresent() ? job.largestShardBytes() : 0;
    // In this order, an idle prover of another job lets go of its device before ours opens.
    try (Lease<ExecutorState.OpenProver> prover = ExecutorState.prover(key, job, source);
        Lease<Device> device = ExecutorState.device(key);
        Resource admission = device.get().admitShard();
        HostTrace memory = new HostTrace(device.get().backend(), reserved)) {
      Batch batch = batch();
      PackedTrace trace = step("read", () -> batch.readShard(shard, memory::allocate));
      Prover opened = prover.get().prover();
      try (Resource turn = device.get().takeTurn()) {
        return work.run(opened, trace, device.get().backend());
      }
    }
  }

  private Unverified proveTrace(Prover prover, PackedTrace trace, Backend backend) {
    ProvedShard proved = step("prove", () -> prover.prove(trace, ProofOptions.DEFAULT));
    timeline.addStages(proved.times());
    return new Unverified(proved.proof(), backend.describe());
  }

  private byte[] encodeAndVerify(ShardProof proof) {
    byte[] bytes = ProofCodec.encode(proof);
    source.get().verifier().verify(ProofCodec.decode(bytes));
    return bytes;
  }

  private String write(byte[] bytes) {
    out.ensure(FileNames.proof(shard), bytes);
    return Sha256.of(bytes);
  }

  /** Throws {@link InvalidException} if the trace is at fault. Otherwise the device is. */
  private DeviceException blame(InvalidException rejection) {
    new TraceAudit(batch()).checkShard(shard);
    return new DeviceException(
        "The trace is valid, but its proof was rejected, so the device is at fault: "
            + rejection.getMessage(),
        false,
        rejection);
  }

  private Optional<ShardOutcome> keep() {
    byte[] bytes = out.read(FileNames.proof(shard), ProofCodec.MAX_BYTES + 1);
    try {
      ShardProof proof = ProofCodec.decode(bytes);
      source.get().verifier().verify(proof);
      Manifest.Shard entry = new Manifest.Shard(Sha256.of(bytes), cells(), "", Map.of());
      return isOfThisShard(proof)
          ? Optional.of(new ShardOutcome.Kept(entry, proof.publicValues()))
          : Optional.empty();
    } catch (InvalidException damaged) {
      return Optional.empty();
    }
  }

  /**
   * In a chain, public values fix a shard's place and effects, so its header is enough. Shards that
   * stand alone may have equal headers, and only the commitment to their cells tells them apart.
   */
  private boolean isOfThisShard(ShardProof proof) {
    List<Integer> heights =
        batch().shape(shard).tables().stream().map(ShardShape.Table::height).toList();
    return proof.heights().equals(heights)
        && proof.publicValues().equals(batch().publicValues(shard))
        && (batch().machine().chain() != Machine.Chain.NONE
            || proof
                .mainCommitment()
                .equals(onDevice((prover, trace, backend) -> prover.commit(trace))));
  }

  /** Spark only flags a task that it kills, such as the slower of two attempts. */
  private <T> T step(String name, Supplier<T> work) {
    if (TaskContext.get().isInterrupted()) {
      throw new CancellationException("The task was killed.");
    }
    return timeline.step(name, work);
  }

  private long cells() {
    return batch().shape(shard).main().cells();
  }

  private Batch batch() {
    return source.get().batch();
  }
}
