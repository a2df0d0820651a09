package org.shardspark.internal.request;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/**
 * Proves the batches of an inbox, each into the folder of its name. Sweeps that overlap write the
 * same bytes, and one that is killed does not stand in the way of the next.
 *
 * @param settle how long a folder with missing or short files may be unchanged before it is bad
 */
public record Sweep(HadoopFolder inbox, HadoopFolder out, Duration settle, Settings settings) {
  /** What became of one batch. {@code failure} is null unless it failed. */
  public record Verdict(String batch, String sentence, @Nullable Failure failure) {}

  /** {@code prover} is called only for a batch that needs it. */
  public void run(Function<BatchRequest, Manifest> prover, Consumer<Verdict> verdicts) {
    for (HadoopFolder.Entry batch : batches()) {
      try {
        verdicts.accept(new Verdict(batch.name(), take(batch, prover), null));
      } catch (RuntimeException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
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
        .filter(entry -> entry.isFolder() && !holdsOut(inbox.folder(entry.name())))
        .filter(entry -> !entry.name().startsWith(".") && !entry.name().startsWith("_"))
        .filter(entry -> !entry.name().equals("lost+found"))
        .toList();
  }

  private boolean holdsOut(HadoopFolder folder) {
    return (out + "/").startsWith(folder + "/");
  }

  private String take(HadoopFolder.Entry entry, Function<BatchRequest, Manifest> prover) {
    HadoopFolder folder = inbox.folder(entry.name());
    HadoopFolder proofs = out.folder(entry.name());
    if (!folder.has(FileNames.BATCH_INDEX)) {
      if (hasSettled(entry, folder)) {
        throw new BadInputException(
            "%s has no %s, and has not changed for as long as --settle allows. Export or copy the batch again, or take the folder out of the inbox."
                .formatted(folder, FileNames.BATCH_INDEX));
      }
      return "skipped, as it has no %s yet.".formatted(FileNames.BATCH_INDEX);
    }
    Batch batch;
    try {
      BatchIndex index = BatchIndex.read(folder);
      if (new OutputFolder(proofs, index.digest()).holdsResultOf(folder, index)) {
        return "proved earlier.";
      }
      batch = openWhole(folder);
    } catch (BadInputException e) {
      if (hasSettled(entry, folder)) {
        throw e;
      }
      return "skipped, as it may be incomplete. " + e.getMessage();
    }
    Manifest manifest = prover.apply(new BatchRequest(folder, batch, proofs, Goal.CORE, settings));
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
    List<HadoopFolder.Entry> files =
        folder.list().values().stream().filter(file -> !file.isFolder()).toList();
    // An object store has no folders, and may give the time of the request as theirs.
    boolean timed = files.isEmpty() || Set.of("file", "hdfs").contains(folder.uri().getScheme());
    return Stream.concat(timed ? Stream.of(entry) : Stream.empty(), files.stream())
        .allMatch(file -> file.modified().isBefore(threshold));
  }
}
