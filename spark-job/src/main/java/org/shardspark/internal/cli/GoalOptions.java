package org.shardspark.internal.cli;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.request.Goal;
import picocli.CommandLine.Option;

/** The options that say which kind of proof a command ends in. */
final class GoalOptions {
  @Option(
      names = "--mode",
      paramLabel = "core|compressed|wrap|groth16|plonk",
      description =
          "The kind of proof. Core has one for each shard, and the others add one for a program's whole run. OpenVM has only the first two.")
  private Goal.@Nullable Mode mode;

  @Option(
      names = "--circuits",
      paramLabel = "DIR",
      description =
          "SP1's circuit files for groth16 or plonk, in a folder that the executors have.")
  private @Nullable Path circuits;

  /** A mode that the zkVM lacks is refused before its circuits are asked for. */
  Goal of(Guest guest) {
    Objects.requireNonNullElse(mode, Goal.Mode.CORE).requireOf(guest);
    return or(Goal.Mode.CORE);
  }

  Goal or(Goal.Mode fallback) {
    return new Goal(
        Objects.requireNonNullElse(mode, fallback),
        circuits == null ? null : circuits.toAbsolutePath().toString());
  }
}
