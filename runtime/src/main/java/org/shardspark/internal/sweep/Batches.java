package org.shardspark.internal.sweep;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.request.BatchRequest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/**
 * The folders of an inbox, as batches.
 *
 * @param settle how long a folder with missing or short files may be unchanged before it is bad
 */
public record Batches(Inbox inbox, Goal goal, Duration settle, Settings settings) implements Items {
  @Override
  public List<HadoopFolder.Entry> list() {
    return inbox.entries().stream().filter(HadoopFolder.Entry::isFolder).toList();
  }

  @Override
  public Verdict take(HadoopFolder.Entry entry, Prover prover) {
    String name = entry.name();
    HadoopFolder folder = inbox.folder().folder(name);
    HadoopFolder proofs = inbox.out().folder(name);
    if (!folder.has(FileNames.BATCH_INDEX)) {
      if (hasSettled(entry, folder)) {
        throw new BadInputException(
            "%s has no %s, and has not changed for as long as --settle allows. Export or copy the batch again, or take the folder out of the inbox."
                .formatted(folder, FileNames.BATCH_INDEX));
      }
      return Verdict.skipped(name, "it has no %s yet.".formatted(FileNames.BATCH_INDEX));
    }
    Batch batch;
    try {
      BatchIndex index = BatchIndex.read(folder);
      if (new OutputFolder(proofs, index.digest()).holdsResultOf(folder, index)
          && goal.wasReachedIn(proofs)) {
        return Verdict.provedEarlier(name);
      }
      batch = openWhole(folder);
    } catch (BadInputException e) {
      if (hasSettled(entry, folder)) {
        throw e;
      }
      return Verdict.skipped(name, "it may be incomplete. " + e.getMessage());
    }
    return Verdict.proved(
        name, prover.prove(new BatchRequest(folder, batch, proofs, goal, settings)::run));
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
