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
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.Utils;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.executor.Source;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Plan;
import org.shardspark.internal.format.Manifest;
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
  private final String elfDigest;
  private final String stdinDigest;
  private final Settings settings;
  private final String bridge;
  private final OutputFolder out;
  private final HadoopFolder work;

  /** Checks the files and the folder, so that a mistake costs no cluster. Writes nothing. */
  public ProgramJob(HadoopFolder elf, Optional<Stdin> stdin, HadoopFolder out, Settings settings) {
    this.elf = elf;
    this.stdin = stdin;
    this.settings = settings;
    this.elfDigest = digest(elf);
    this.stdinDigest = stdin.map(given -> digest(given.file())).orElse("");
    String identity =
        String.join(
            " ",
            elfDigest,
            stdinDigest,
            stdin.map(Stdin::format).orElse(""),
            Integer.toString(settings.shardCells()));
    this.bridge = Objects.requireNonNullElseGet(settings.bridge(), Bridge::onPath);
    this.out = new OutputFolder(out, DigestUtils.sha256Hex(identity));
    this.out.requireOwn(Manifest.MAX_SHARDS);
    this.work = out.folder(OutputFolder.WORK);
  }

  /** {@code progress} takes whole lines, from more than one thread. */
  public Result run(JavaSparkContext spark, Watcher progress) {
    Bridge shipped = ship(spark);
    try (JobRun run =
        new JobRun(spark, new Source.OfPlan(work.uri(), shipped), out, settings, progress)) {
      Plan plan = earlierPlan().orElseGet(() -> execute(run, shipped));
      Manifest manifest = run.prove(elf.toString(), work, plan.setup(), stages(plan));
      out.discardWork();
      return new Result(manifest, plan.cycles());
    } catch (BadInputException e) {
      // The plan is damaged, or the program failed and the folder should be free for another.
      out.discardWork();
      throw new BadInputException(Failure.sentence(e).replace(": " + Execution.ELF, ": " + elf), e);
    }
  }

  private Bridge ship(JavaSparkContext spark) {
    HadoopFolder file = HadoopFolder.at(Utils.resolveURI(bridge), spark.hadoopConfiguration());
    if (!file.isFile()) {
      throw new BadInputException(
          "%s names %s, which is no file.".formatted(Settings.BRIDGE, file));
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
    out.discardWork();
    copy(elf, elfDigest, Execution.ELF);
    stdin.ifPresent(given -> copy(given.file(), stdinDigest, Execution.STDIN));
    String format = stdin.map(Stdin::format).orElse(null);
    run.execute(new Execution(shipped, format, settings.maxShards()), elf.toString());
    return Plan.open(work);
  }

  private void copy(HadoopFolder file, String digest, String name) {
    work.copyFrom(file.parent(), file.name(), name);
    if (!digest(work.folder(name)).equals(digest)) {
      throw new BadInputException(
          file + " has changed, or is a pipe. Name a file that stays as it is.");
    }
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
