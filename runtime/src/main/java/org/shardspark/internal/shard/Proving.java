package org.shardspark.internal.shard;

import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.InvalidTraceException;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.exchange.Link;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.Shape;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.trace.WitnessSource;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/**
 * Reads, proves, verifies and writes one shard, unless an earlier run has done so. Of the members
 * of a split, all read and prove, and the first does the rest.
 */
final class Proving {
  private final ProveShard item;
  private final Worker worker;
  private final Steps steps;
  private final DeviceAccess device;

  private record Unverified(Proof proof, String device, long deviceBytes) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Verified(byte[] bytes, Shape shape) {}

  Proving(ProveShard item, Worker worker, DeviceAccess device) {
    this.item = item;
    this.worker = worker;
    this.steps = worker.steps();
    this.device = device;
  }

  ProofReceipt lead(Consumer<Proof> meanwhile) {
    // So that the CUDA driver wakes while the machine is parsed.
    DeviceChoice unused = worker.device();
    Optional<ProofReceipt> kept =
        steps.untimed("resume", () -> item.place().candidates(worker.hadoop())).stream()
            .flatMap(bytes -> keep(bytes).stream())
            .findFirst();
    return firstSays(kept.isPresent()) ? kept.orElseThrow() : prove(meanwhile);
  }

  void follow() {
    if (!firstSays(false)) {
      Unverified unused = device.withProver(this::proveWitness);
    }
  }

  /** Whether the first member has kept a proof. */
  private boolean firstSays(boolean kept) {
    Reducer members = worker.members();
    return steps.untimed("resume", () -> members.gather(new int[kept ? 1 : 0]).get(0).length > 0);
  }

  private ProofReceipt prove(Consumer<Proof> meanwhile) {
    Unverified made;
    Verified verified;
    Optional<RuntimeException> failure;
    try {
      made = device.withProver(this::proveWitness);
      ProofCodec<Proof> codec = device.setup().keyedMachine().codec();
      FutureTask<Verified> verdict =
          new FutureTask<>(() -> steps.aside("verify", () -> encodeAndVerify(made.proof(), codec)));
      new DaemonThreads("shardspark-verifier").newThread(verdict).start();
      failure = failureOf(() -> meanwhile.accept(made.proof()));
      verified = steps.untimed("verify", () -> Waits.result(verdict));
    } catch (InvalidException rejection) {
      throw blame(rejection);
    }
    String digest = steps.timed("write", () -> write(verified.bytes()));
    if (failure.isPresent()) {
      throw failure.get();
    }
    int retries = steps.earlierAttempts() + device.waitsForMemory();
    Manifest.Usage usage =
        new Manifest.Usage(
            worker.executorId(), retries, made.deviceBytes(), HostMemory.peakBytes());
    return new ProofReceipt(
        steps.timeline().finish(digest, verified.shape().cells(), made.device(), usage),
        made.proof().publicValues(),
        device.choice("proves"));
  }

  private static Optional<RuntimeException> failureOf(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(e);
    }
  }

  private Unverified proveWitness(ShardProver prover, Witness witness, Device on) {
    ProofOptions options = ProofOptions.DEFAULT.withReducer(worker.members());
    ProvedShard<Proof> proved = steps.timed("prove", () -> prover.prove(witness, options));
    if (worker.members() instanceof Link link) {
      steps.timeline().add(Link.STEP, link.waited());
    }
    steps.timeline().addStages(proved.times());
    return new Unverified(proved.proof(), on.backend().describe(), on.backend().usedBytes());
  }

  private static Verified encodeAndVerify(Proof proof, ProofCodec<Proof> codec) {
    byte[] bytes = proof.encode();
    return new Verified(bytes, codec.decode(bytes).verify());
  }

  private String write(byte[] bytes) {
    item.place().publish(bytes, worker.hadoop());
    return Sha256.of(bytes);
  }

  /** Finds out whether the trace is at fault, or the device. */
  private RuntimeException blame(InvalidException rejection) {
    CheckReport report = device.check();
    if (!report.valid()) {
      // The report knows a shard by its index alone.
      String subject = item.shard().kind().isEmpty() ? "" : item.name() + ": ";
      return new InvalidTraceException(subject + report.text(), report);
    }
    return new DeviceException(
        "The trace is valid, but its proof was rejected, so the device is at fault: "
            + rejection.getMessage(),
        false,
        rejection);
  }

  /** Only a stored shard is compared with its proof, since another would have to be built. */
  private Optional<ProofReceipt> keep(byte[] bytes) {
    Setup setup = device.setup();
    Optional<WitnessSource> stored = item.source().stored(worker, setup);
    try {
      Proof proof = setup.keyedMachine().codec().decode(bytes);
      Shape shape = proof.verify();
      if (stored.isPresent() && !isOf(stored.get(), proof, shape, setup.keyedMachine())) {
        return Optional.empty();
      }
      String digest = steps.untimed("resume", () -> write(bytes));
      return Optional.of(
          new ProofReceipt(Manifest.Shard.of(digest, shape.cells()), proof.publicValues(), null));
    } catch (InvalidException damaged) {
      return Optional.empty();
    }
  }

  /**
   * In a program's run, public values fix a shard's place and effects, so its header is enough.
   * Other shards may have equal headers, and only the commitment to their cells tells them apart.
   */
  private boolean isOf(WitnessSource stored, Proof proof, Shape shape, KeyedMachine machine) {
    return shape.equals(machine.shape(steps.untimed("resume", stored::tables)))
        && proof.publicValues().equals(steps.untimed("resume", stored::publicValues))
        && (machine.runsPrograms() || commitsTo(proof.mainCommitment()));
  }

  private boolean commitsTo(Digest commitment) {
    try {
      return commitment.equals(
          device.withProver(
              (prover, witness, on) -> steps.untimed("resume", () -> prover.commit(witness))));
    } catch (DeviceException e) {
      if (worker.settings().split() == 1 || e.deviceLost()) {
        throw e;
      }
      // The shard may fit only when it is split, and is then proved again.
      return false;
    }
  }
}
