package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.request.Goal;

/** The kind of proof that a run ends in. Each adds its files to those of the one before it. */
public final class Mode {
  /** A proof for each shard. */
  public static final Mode CORE = of("core", null);

  /** One proof of a program's whole run, which SP1's or OpenVM's SDK loads. */
  public static final Mode COMPRESSED = of("compressed", null);

  /** The proof that SP1's Groth16 and Plonk circuits verify. */
  public static final Mode WRAP = of("wrap", null);

  private final Goal goal;

  private Mode(Goal goal) {
    this.goal = goal;
  }

  /** A proof for contracts, with SP1's circuit files in a folder that the executors have. */
  public static Mode groth16(String circuits) {
    return of("groth16", circuits);
  }

  /** The same with Plonk, in place of Groth16. */
  public static Mode plonk(String circuits) {
    return of("plonk", circuits);
  }

  /** As {@code --mode} and {@code --circuits} take them. */
  public static Mode of(String name, @Nullable String circuits) {
    return translating(
        () ->
            new Mode(
                new Goal(
                    named(name),
                    circuits == null ? null : Path.of(circuits).toAbsolutePath().toString())));
  }

  @Override
  public String toString() {
    return goal.mode().toString();
  }

  Goal goal() {
    return goal;
  }

  private static Goal.Mode named(String name) {
    return Arrays.stream(Goal.Mode.values())
        .filter(mode -> mode.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "'%s' is no mode. Use one of %s."
                        .formatted(name, Arrays.toString(Goal.Mode.values()))));
  }
}
