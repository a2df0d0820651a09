package org.shardspark.internal.node;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.HostTrace;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.shard.DeviceVisits;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/** Proves and verifies nodes in one task. */
final class NodeProver {
  /** One bridge builds the tree of allowed keys, which takes seconds, and the others need not. */
  private static final Semaphore LOCATING = new Semaphore(1);

  private final String subject;
  private final ShippedBridge bridge;
  private final Worker worker;
  private final Steps steps;
  private final Recursion recursion;
  private final ProgramStore store;
  private final Map<String, Double> millis = new LinkedHashMap<>();

  NodeProver(String subject, Compression compression, Worker worker) {
    Settings.ProgramCache cache = worker.settings().programCache();
    this.subject = subject;
    this.bridge = compression.bridge();
    this.worker = worker;
    this.steps = worker.steps();
    this.recursion = steps.untimed("open", () -> compression.recursion(worker));
    this.store = new ProgramStore(cache.folder(), cache.bytes());
  }

  Recursion recursion() {
    return recursion;
  }

  /** Of the nodes that were proved. */
  NodeReceipt receipt() {
    return new NodeReceipt(millis);
  }

  Lease<NodeProgram> program(NodeKind kind) {
    return worker
        .warm()
        .nodeProgram(
            kind,
            () -> store.get(recursion.programVersion() + kind, () -> compile(kind)),
            compiled -> recursion.load(kind, compiled));
  }

  byte[] prove(Recursion.Statement statement) {
    NodeKind kind = statement.kind();
    Proof proof;
    try (Lease<NodeProgram> lease = program(kind)) {
      NodeProgram program = timed("load", lease::get);
      proof =
          new DeviceVisits(subject, worker, Reducer.ALONE)
              .patiently(device -> prove(device, program, statement));
    }
    byte[] node = timed("locate", () -> recursion.encode(kind, proof, this::locate));
    try {
      return timed(
          "verify",
          () -> {
            recursion.verify(kind, node);
            return node;
          });
    } catch (InvalidException e) {
      throw new DeviceException(
          "Its program has accepted its input, but its proof was rejected, so the device is at fault: "
              + e.getMessage(),
          false,
          e);
    }
  }

  /** The key is leased only for the turn, so that those of waiting nodes may make room. */
  @SuppressWarnings("try")
  private Proof prove(Device device, NodeProgram program, Recursion.Statement statement) {
    try (Resource admission = device.admitNode();
        HostTrace memory = new HostTrace(device.backend(), false)) {
      Witness witness = timed("execute", () -> program.run(statement.input(), memory.reserving(0)));
      try (Resource turn = device.takeNodeTurn();
          Lease<ShardProver> lease = device.provers().lease(statement.kind(), program)) {
        ShardProver prover = timed("commit", lease::get);
        return timed("prove", () -> prover.prove(witness, ProofOptions.DEFAULT).proof());
      }
    }
  }

  private byte[] compile(NodeKind kind) {
    try (Lease<Bridge> lease = bridge.lease(worker)) {
      return lease.get().compile(kind);
    }
  }

  private byte[] locate(byte[] key) {
    ByteBuffer stored =
        store.get(
            recursion.programVersion() + HexFormat.of().formatHex(key), () -> askForPath(key));
    byte[] path = new byte[stored.remaining()];
    stored.get(path);
    return path;
  }

  private byte[] askForPath(byte[] key) {
    Waits.permit(LOCATING);
    try (Lease<Bridge> lease = bridge.lease(worker, "allowed keys")) {
      return lease
          .get()
          .locate(key)
          .orElseThrow(
              () ->
                  new DeviceException(
                      "Its program's key is none that the proof system allows, so the device or the bridge is at fault. Once a bridge is mended, empty "
                          + store.folder()
                          + ".",
                      false,
                      null));
    } finally {
      LOCATING.release();
    }
  }

  private <T> T timed(String step, Supplier<T> work) {
    long start = System.nanoTime();
    T result = steps.untimed(step, work);
    millis.merge(step, (System.nanoTime() - start) / 1e6, Double::sum);
    return result;
  }
}
