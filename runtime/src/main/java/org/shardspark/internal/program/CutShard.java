package org.shardspark.internal.program;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.Recording;
import org.shardspark.internal.device.HostTrace;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.shard.ShardSource;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.Assembler;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.trace.WitnessSource;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/**
 * A shard that is built from its checkpoint. The task replays it into records, or the bridge
 * records it, and the bridge fills only the chips that have no row program. With a machine that has
 * none, the bridge fills them all.
 */
public record CutShard(ShippedProgram program, SetupDigests setup, Checkpoint checkpoint)
    implements ShardSource {
  /** A short program should not pin the buffers that a long one needs. */
  private static final int SMALL_SHARDS_IN_FULL = 4;

  @Override
  public FolderReader files(Configuration hadoop) {
    return ShippedProgram.files(program.folder(hadoop));
  }

  @Override
  public Optional<WitnessSource> stored(Worker worker, Setup parsed) {
    return Optional.empty();
  }

  @Override
  public Witness load(Worker worker, Supplier<Setup> parsed, HostTrace memory) {
    Setup ready = parsed.get();
    try (Lease<Optional<Replayer>> replayer = worker.warm().replayer(ready);
        Lease<Optional<Assembler>> assembler = worker.warm().assembler(ready)) {
      Steps steps = worker.steps();
      return steps
          .untimed("open", replayer::get)
          .map(rows -> steps.timed("expand", () -> replay(worker, ready, rows, memory)))
          .or(() -> assembler.get().map(rows -> record(worker, rows, memory)))
          .orElseGet(() -> expand(worker, ready, memory));
    }
  }

  /** A cell takes about a byte of records. */
  private Witness record(Worker worker, Assembler assembler, HostTrace memory) {
    try (Lease<Bridge> bridge = program.bridges(worker).get()) {
      Recording shard =
          worker
              .steps()
              .timed("expand", () -> bridge.get().record(program.elfName(), contents(worker)));
      int full = worker.settings().shardCells();
      IntFunction<ByteBuffer> allocate =
          memory.reserving(shard.bytes() > full / SMALL_SHARDS_IN_FULL ? full : 0);
      return worker.steps().timed("read", () -> shard.read(assembler, allocate));
    }
  }

  private Witness replay(Worker worker, Setup parsed, Replayer replayer, HostTrace memory) {
    HadoopFolder work = program.folder(worker.hadoop());
    WitnessSource shard =
        replayer.shard(
            checkpoint.contents().read(work, memory::scratch),
            chips -> {
              try (Lease<Bridge> bridge = program.bridges(worker).get()) {
                return bridge.get().fill(program.elfName(), contents(worker), chips, parsed);
              }
            });
    int fullCells = worker.settings().shardCells();
    long cells = shard.tables().stream().mapToLong(TableShape::cells).sum();
    Witness witness =
        shard.read(
            memory.reserving(
                cells > fullCells / SMALL_SHARDS_IN_FULL ? replayer.bufferBytes(fullCells) : 0));
    memory.dropScratch();
    return witness;
  }

  private Witness expand(Worker worker, Setup parsed, HostTrace memory) {
    try (Lease<Bridge> bridge = program.bridges(worker).get()) {
      Supplier<WitnessSource> built =
          () -> bridge.get().expand(program.elfName(), contents(worker), parsed);
      WitnessSource trace = worker.steps().timed("expand", built);
      return worker.steps().timed("read", () -> trace.read(memory.reserving(0)));
    }
  }

  private byte[] contents(Worker worker) {
    return checkpoint.contents().read(program.folder(worker.hadoop()));
  }
}
