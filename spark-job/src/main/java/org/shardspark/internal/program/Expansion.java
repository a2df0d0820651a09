package org.shardspark.internal.program;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Plan;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.storage.HadoopFolder;

/** Builds one shard of a plan on an executor's own disk. */
public record Expansion(Bridge bridge, HadoopFolder work, Plan plan, Scratch scratch) {
  /** Stores the calls that the shard defers. The trace lasts as long as the scratch folder. */
  public StoredTrace run(int shard) {
    Plan.Recipe recipe = plan.shards().get(shard);
    scratch.fetch(work, Execution.ELF);
    scratch.fetch(work, FileNames.PLAN);
    for (String calls : recipe.calls()) {
      if (work.has(calls)) {
        scratch.fetch(work, calls);
      } else {
        replay(calls);
      }
    }
    Set<String> mended = new HashSet<>();
    while (true) {
      List<String> printed = new ArrayList<>();
      try {
        expand(shard, List.of(), printed::add);
        return plan.setup().shard(new LocalFolder(scratch.path()), shard, String.join("", printed));
      } catch (BadInputException e) {
        String damaged = String.join("", printed);
        if (!recipe.calls().contains(damaged) || !mended.add(damaged)) {
          throw e;
        }
        replay(damaged);
      }
    }
  }

  /** A core shard whose proof was kept has left no calls, and a killed task may leave half. */
  private void replay(String calls) {
    expand(plan.shardThatDefers(calls), List.of("--calls-only"), line -> {});
  }

  private void expand(int shard, List<String> options, Consumer<String> printed) {
    Plan.Recipe recipe = plan.shards().get(shard);
    recipe.planned().forEach(name -> scratch.fetch(work, name));
    List<String> arguments = new ArrayList<>(List.of("expand", ".", "--elf", Execution.ELF));
    arguments.addAll(List.of("--shard", Integer.toString(shard)));
    arguments.addAll(options);
    bridge.run(scratch.path(), arguments, printed);
    recipe
        .planned()
        .forEach(name -> FileUtils.deleteQuietly(scratch.path().resolve(name).toFile()));
    recipe.defers().forEach(name -> work.copyFrom(new LocalFolder(scratch.path()), name, name));
  }
}
