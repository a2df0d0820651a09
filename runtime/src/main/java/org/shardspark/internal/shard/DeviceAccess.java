package org.shardspark.internal.shard;

import java.util.function.Function;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.HostTrace;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.system.ShardProver;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/** Takes one task's shard to its executor's device. */
final class DeviceAccess implements Resource {
  private final ShardName shard;
  private final ShardSource source;
  private final Worker worker;
  private final Steps steps;
  private final Lease<Setup> setup;
  private final DeviceVisits visits;

  /** Something done with a witness on the device, by a tool that tasks share. */
  interface Use<P, T> {
    T run(P tool, Witness witness, Device device);
  }

  /** The machine is parsed on another thread, while this one goes on to wake the CUDA driver. */
  DeviceAccess(ShardName shard, ShardSource source, Worker worker) {
    this.shard = shard;
    this.source = source;
    this.worker = worker;
    this.steps = worker.steps();
    this.visits = new DeviceVisits("Shard " + shard, worker, worker.members());
    this.setup = worker.warm().setup(source.setup(), source.files(worker.hadoop()));
  }

  Setup setup() {
    return steps.untimed("open", setup::get);
  }

  <T> T withProver(Use<ShardProver, T> use) {
    return visit(device -> device.provers().lease(source.setup(), setup::get), use);
  }

  CheckReport check() {
    return visit(
        device -> worker.warm().checker(source.setup(), setup::get),
        (checker, witness, device) ->
            steps.untimed("check", () -> checker.check(device.vacated(), shard.index(), witness)));
  }

  /** Says which executor chose which device, and why. */
  String choice(String verb) {
    return worker.device().sentence(worker.describe(), verb);
  }

  int waitsForMemory() {
    return visits.waitsForMemory();
  }

  @Override
  public void close() {
    setup.close();
  }

  /**
   * The device opens while the machine is parsed, and the tool while the shard is read. All but the
   * use is outside the turn, and so overlaps with other tasks' work.
   */
  @SuppressWarnings("try")
  private <P, T> T visit(Function<Device, Lease<P>> tools, Use<P, T> use) {
    return visits.patiently(
        device -> {
          try (Lease<P> tool = tools.apply(device);
              Resource admission = device.admitShard();
              HostTrace memory =
                  new HostTrace(device.backend(), worker.device().gpu().isPresent())) {
            Witness witness = source.load(worker, this::setup, memory);
            P opened = steps.untimed("open", tool::get);
            long cells = witness.tables().stream().mapToLong(TableShape::cells).sum();
            try (Resource turn = device.takeTurn(cells)) {
              return use.run(opened, witness, device);
            }
          }
        });
  }
}
