package org.shardspark.internal.program;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Plan;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * Executes a program once, and leaves its {@link Plan} in the folder that holds it and its input.
 *
 * @param stdinFormat as the bridge names it, or null if there is no input
 * @param maxShards stops a program that never halts before it fills the storage
 */
public record Execution(Bridge bridge, @Nullable String stdinFormat, int maxShards)
    implements Serializable {
  public static final String ELF = "program.elf";
  public static final String STDIN = "stdin";
  private static final String PLANNED = "planned";

  /**
   * Files leave the executor's disk as they are written. The bridge names the index last.
   *
   * @param stored is run after each file
   */
  public void run(HadoopFolder work, Runnable stored) {
    try (Scratch scratch = new Scratch()) {
      List<String> arguments = new ArrayList<>(List.of("plan", "--elf", ELF, "--out", PLANNED));
      scratch.fetch(work, ELF);
      if (stdinFormat != null) {
        scratch.fetch(work, STDIN);
        arguments.addAll(List.of("--stdin", STDIN, "--stdin-format", stdinFormat));
      }
      Path planned = scratch.path().resolve(PLANNED);
      AtomicInteger checkpoints = new AtomicInteger();
      bridge.run(
          scratch.path(),
          arguments,
          name -> {
            if (name.startsWith("checkpoint-") && checkpoints.incrementAndGet() > maxShards) {
              throw new BadInputException(
                  "The program has not halted within %s. If it should run longer, raise spark.shardspark.maxShards."
                      .formatted(Words.count(maxShards, "core shard")));
            }
            work.copyFrom(new LocalFolder(planned), name, name);
            FileUtils.deleteQuietly(planned.resolve(name).toFile());
            stored.run();
          });
    }
  }
}
