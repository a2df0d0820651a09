package org.shardspark.internal.program;

import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.device.HostTrace;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.shard.ShardSource;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.trace.WitnessSource;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/** A shard that is built from its checkpoint. */
public record CutShard(ShippedProgram program, SetupDigests setup, Checkpoint checkpoint)
    implements ShardSource {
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
    Steps steps = worker.steps();
    try (Lease<Bridge> bridge = program.bridges(worker).get()) {
      Setup ready = parsed.get();
      WitnessSource trace =
          steps.timed(
              "expand",
              () -> {
                byte[] bytes = checkpoint.read(program.folder(worker.hadoop()));
                return bridge.get().expand(program.elfName(), bytes, ready);
              });
      return steps.timed("read", () -> trace.read(memory.reserving(0)));
    }
  }
}
