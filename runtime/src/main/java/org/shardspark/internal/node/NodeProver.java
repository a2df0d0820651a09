package org.shardspark.internal.node;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.Recording;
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
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.NodeHost;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.NodeProgram;
import org.shardspark.internal.system.Proof;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/** Proves and verifies nodes in one task. */
final class NodeProver implements NodeHost {
  /** One bridge builds the tree of allowed keys, which takes seconds, and the others need not. */
  private static final Semaphore LOCATING = new Semaphore(1);

  private final String subject;
  private final Compression compression;
  private final ShippedBridge bridge;
  private final Worker worker;
  private final Steps steps;
  private final Recursion recursion;
  private final ProgramStore store;
  private final Map<String, Double> millis = new LinkedHashMap<>();

  NodeProver(String subject, Compression compression, Worker worker) {
    Settings.ProgramCache cache = worker.settings().programCache();
    this.subject = subject;
    this.compression = compression;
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

  @Override
  public byte[] file(String name) {
    return compression.file(name, worker);
  }

  /** A program holds nothing that must be closed, so it outlasts its lease. */
  @Override
  public NodeProgram program(NodeKind kind) {
    NodeKind name = recursion.programOf(kind);
    try (Lease<NodeProgram> lease =
        worker
            .warm()
            .nodeProgram(
                name,
                () -> store.get(recursion.programVersion() + name, () -> compile(name)),
                compiled -> recursion.load(name, compiled))) {
      return steps.untimed("load", lease::get);
    }
  }

  @Override
  public Witness record(byte[] request, Assembler assembler, IntFunction<ByteBuffer> allocate) {
    try (Lease<Bridge> lease = bridge.lease(worker)) {
      Recording tables = timed("expand", () -> lease.get().recordNode(request));
      return timed("read", () -> tables.read(assembler, allocate));
    }
  }

  byte[] prove(Recursion.Statement statement) {
    byte[] node = proveUnverified(statement);
    verifyOwn(statement.kind(), node);
    return node;
  }

  byte[] proveUnverified(Recursion.Statement statement) {
    NodeProgram program = timed("load", () -> program(statement.kind()));
    Proof proof =
        new DeviceVisits(subject, worker, Reducer.ALONE)
            .patiently(device -> prove(device, program, statement));
    return timed("encode", () -> recursion.encode(statement.kind(), proof, this::locate));
  }

  /** For a node that was just proved. */
  void verifyOwn(NodeKind kind, byte[] node) {
    try {
      byte[] unused =
          timed(
              "verify",
              () -> {
                recursion.verify(kind, node, this);
                return node;
              });
    } catch (InvalidException e) {
      throw new DeviceException(
          "Its input was accepted, but its proof was rejected, so the device is at fault: "
              + e.getMessage(),
          false,
          e);
    }
  }

  /** The key is leased only for the turn, so that those of waiting nodes may make room. */
  @SuppressWarnings("try")
  private Proof prove(Device device, NodeProgram program, Recursion.Statement statement) {
    try (Resource admission = waiting(device::admitNode);
        HostTrace memory = new HostTrace(device.backend(), false)) {
      Witness witness = timed("execute", () -> program.run(statement, this, memory.reserving(0)));
      try (Resource turn = waiting(device::takeNodeTurn);
          Lease<ShardProver> lease = device.provers().lease(statement.kind(), program)) {
        ShardProver prover = timed("commit", lease::get);
        return timed("prove", () -> prover.prove(witness, ProofOptions.DEFAULT).proof());
      }
    }
  }

  private byte[] compile(NodeKind kind) {
    try (Lease<Bridge> lease = bridge.lease(worker)) {
      return lease.get().compile(kind, recursion.source(this));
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

  <T> T timed(String step, Supplier<T> work) {
    return counted(step, () -> steps.untimed(step, work));
  }

  /** Waiting for other tasks has no deadline. */
  private Resource waiting(Supplier<Resource> queue) {
    return counted("wait", queue);
  }

  /** A step's time leaves out those of the steps within it. */
  private <T> T counted(String step, Supplier<T> work) {
    double before = uncountedMillis();
    T result = work.get();
    millis.merge(step, uncountedMillis() - before, Double::sum);
    return result;
  }

  private double uncountedMillis() {
    return System.nanoTime() / 1e6 - millis.values().stream().mapToDouble(each -> each).sum();
  }
}
