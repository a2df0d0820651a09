package org.shardspark.internal.driver;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.Utils;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.executor.Source;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Plan;
import org.shardspark.internal.program.Bridge;
import org.shardspark.internal.program.Execution;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/**
 * The driver's side of proving a program. One task executes it. Then come the core shards, and then
 * the precompile shards, which are made of the calls that those defer, with the memory shards.
 */
public final class ProgramJob {
  /** The program's input. {@code format} is as the bridge names it. */
  public record Stdin(HadoopFolder file, String format) {}

  public record Result(Manifest manifest, long cycles) {}

  private final HadoopFolder elf;
  private final Optional<Stdin> stdin;
  private final Settings settings;
  private final String bridge;
  private final OutputFolder out;
  private final HadoopFolder work;

  /** Checks the files and the folder, so that a mistake costs no cluster. Writes nothing. */
  public ProgramJob(HadoopFolder elf, Optional<Stdin> stdin, HadoopFolder out, Settings settings) {
    this.elf = elf;
    this.stdin = stdin;
    this.settings = settings;
    String input = stdin.map(given -> digest(given.file()) + " " + given.format()).orElse("");
    String identity = String.join(" ", digest(elf), input, Integer.toString(settings.shardCells()));
    this.bridge = Objects.requireNonNullElseGet(settings.bridge(), Bridge::onPath);
    this.out = new OutputFolder(out, DigestUtils.sha256Hex(identity));
    this.out.requireOwn(Manifest.MAX_SHARDS);
    this.work = out.folder(OutputFolder.WORK);
  }

  /** {@code progress} takes whole lines, from more than one thread. */
  public Result run(JavaSparkContext spark, Consumer<String> progress) {
    Bridge shipped = ship(spark);
    try (JobRun run =
        new JobRun(spark, new Source.OfPlan(work.uri(), shipped), out, settings, progress)) {
      Plan plan = earlierPlan().orElseGet(() -> execute(run, shipped));
      Manifest manifest = run.prove(elf.toString(), work, plan.setup(), stages(plan));
      out.folder().delete(OutputFolder.WORK);
      return new Result(manifest, plan.cycles());
    } catch (BadInputException e) {
      // The plan is damaged, or the program failed and the folder should be free for another.
      out.folder().delete(OutputFolder.WORK);
      throw new BadInputException(Failure.sentence(e).replace(Execution.ELF, elf.toString()), e);
    }
  }

  private Bridge ship(JavaSparkContext spark) {
    HadoopFolder file = HadoopFolder.at(Utils.resolveURI(bridge), spark.hadoopConfiguration());
    if (!file.exists()) {
      throw new BadInputException(
          "%s names %s, which does not exist.".formatted(Settings.BRIDGE, file));
    }
    spark.addFile(file.uri().toString());
    return new Bridge(file.name(), settings.shardCells(), settings.cpuThreads());
  }

  private Optional<Plan> earlierPlan() {
    Set<String> names = work.list().keySet();
    try {
      return Optional.of(Plan.open(work))
          .filter(plan -> names.contains(Execution.ELF))
          .filter(
              plan -> plan.shards().stream().allMatch(shard -> names.containsAll(shard.planned())));
    } catch (BadInputException missingOrDamaged) {
      return Optional.empty();
    }
  }

  private Plan execute(JobRun run, Bridge shipped) {
    out.folder().delete(OutputFolder.WORK);
    work.copyFrom(elf.parent(), elf.name(), Execution.ELF);
    stdin
        .map(Stdin::file)
        .ifPresent(file -> work.copyFrom(file.parent(), file.name(), Execution.STDIN));
    run.execute(new Execution(shipped, stdin.map(Stdin::format).orElse(null)), elf.toString());
    return Plan.open(work);
  }

  /** A shard's size is known only once it is expanded. That of its files stands in for it. */
  private List<Map<Integer, Long>> stages(Plan plan) {
    Map<String, HadoopFolder.Entry> files = work.list();
    Map<Integer, Long> core = new HashMap<>();
    Map<Integer, Long> others = new HashMap<>();
    for (int shard = 0; shard < plan.shards().size(); shard++) {
      Plan.Recipe recipe = plan.shards().get(shard);
      long bytes =
          recipe.planned().stream()
              .map(files::get)
              .filter(Objects::nonNull)
              .mapToLong(HadoopFolder.Entry::bytes)
              .sum();
      // All precompile shards but the last of each kind are full.
      (recipe.isCore() ? core : others)
          .put(shard, recipe.calls().isEmpty() ? bytes : Long.MAX_VALUE);
    }
    return List.of(core, others);
  }

  private static String digest(HadoopFolder file) {
    try (InputStream in = file.parent().open(file.name())) {
      return DigestUtils.sha256Hex(in);
    } catch (FileNotFoundException | AccessDeniedException e) {
      throw new BadInputException(
          file + " is missing, or no file that may be read. Check the path.", e);
    } catch (IOException e) {
      throw new UncheckedIOException("Reading " + file + " failed: " + e, e);
    }
  }
}
