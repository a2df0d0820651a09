package org.shardspark.internal.program;

import java.util.Optional;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.ProgramFiles;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.storage.Publisher;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Leaves a program's machine, key and preprocessed columns in its run's folder. */
public record SetUpProgram(ShippedProgram program) implements Work<SetupDigests> {
  @Override
  public String name() {
    return "Setup";
  }

  @Override
  public Class<SetupDigests> resultType() {
    return SetupDigests.class;
  }

  @Override
  public Optional<String> affinity() {
    return Optional.of("setup of " + program.digest());
  }

  @Override
  public SetupDigests run(Worker worker) {
    try (Lease<ProgramFiles> lease =
        worker.warm().programFiles(program.key(worker), () -> derive(worker))) {
      ProgramFiles files = worker.steps().untimed("setup", lease::get);
      Publisher work = new Publisher(program.folder(worker.hadoop()));
      worker.steps().run("write", () -> files.contents().forEach(work::publish));
      return files.digests();
    }
  }

  private ProgramFiles derive(Worker worker) {
    try (Lease<Bridge> bridge = program.bridges(worker).get()) {
      return bridge.get().setUp();
    }
  }
}
