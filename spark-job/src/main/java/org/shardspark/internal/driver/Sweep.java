package org.shardspark.internal.driver;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/**
 * Proves the batches of an inbox, each into the folder of its name. It takes no lock: runs that
 * overlap write the same bytes, and one that is killed leaves nothing to clear away.
 *
 * @param settle how long a batch with missing or short files may be unchanged before it is bad
 */
public record Sweep(HadoopFolder inbox, HadoopFolder out, Duration settle, Settings settings) {
  /** What became of one batch. {@code failure} is null unless it failed. */
  public record Verdict(String batch, String sentence, @Nullable Failure failure) {}

  /** {@code prover} is called only for a batch that needs it. */
  public void run(Function<ProveJob, Manifest> prover, Consumer<Verdict> verdicts) {
    for (HadoopFolder.Entry batch : batches()) {
      try {
        verdicts.accept(new Verdict(batch.name(), take(batch, prover), null));
      } catch (RuntimeException e) {
        Failure failure = Failure.of(e);
        String line = failure.message().lines().findFirst().orElse("");
        verdicts.accept(new Verdict(batch.name(), "failed. " + line, failure));
      }
    }
  }

  private List<HadoopFolder.Entry> batches() {
    Map<String, HadoopFolder.Entry> entries = inbox.list();
    if (entries.isEmpty() && !inbox.exists()) {
      throw new BadInputException(
          inbox + " does not exist. Name the folder that holds the batches.");
    }
    if (entries.containsKey(FileNames.BATCH_INDEX)) {
      throw new BadInputException(
          inbox + " is one batch. Use 'prove', or name the folder that holds it.");
    }
    if (inbox.uri().equals(out.uri())) {
      throw new BadInputException("--out is the inbox. Give the proofs a folder of their own.");
    }
    return entries.values().stream()
        .filter(entry -> entry.isFolder() && !inbox.folder(entry.name()).uri().equals(out.uri()))
        .filter(entry -> !entry.name().startsWith(".") && !entry.name().startsWith("_"))
        .toList();
  }

  private String take(HadoopFolder.Entry entry, Function<ProveJob, Manifest> prover) {
    HadoopFolder folder = inbox.folder(entry.name());
    HadoopFolder proofs = out.folder(entry.name());
    if (!folder.has(FileNames.BATCH_INDEX)) {
      return "skipped, as it has no %s yet.".formatted(FileNames.BATCH_INDEX);
    }
    Batch batch;
    try {
      if (new OutputFolder(proofs, Batch.digestOf(folder)).isFinished()) {
        return "proved earlier.";
      }
      batch = openWhole(folder);
    } catch (BadInputException e) {
      if (hasSettled(entry, folder)) {
        throw e;
      }
      return "skipped, as it may be incomplete. " + e.getMessage();
    }
    Manifest manifest = prover.apply(new ProveJob(folder, batch, proofs, settings));
    return "proved, %s.".formatted(Words.count(manifest.shards().size(), "shard"));
  }

  /** Tools that copy a folder do not keep the index for last. A header gives its file's size. */
  private static Batch openWhole(HadoopFolder folder) {
    Batch batch = Batch.open(folder);
    IntStream.range(0, batch.shardCount()).forEach(batch::shape);
    return batch;
  }

  private boolean hasSettled(HadoopFolder.Entry entry, HadoopFolder folder) {
    Instant threshold = Instant.now().minus(settle);
    // An object store has no folders, and may give the time of the request as theirs.
    boolean local = "file".equals(folder.uri().getScheme());
    return Stream.concat(
            local ? Stream.of(entry) : Stream.empty(),
            folder.list().values().stream().filter(file -> !file.isFolder()))
        .allMatch(file -> file.modified().isBefore(threshold));
  }
}
