package org.shardspark.internal.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.BatchIndex;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.report.Waits;

/**
 * A folder that one import has to itself. Closing it takes back the new batch, unless that is kept.
 * A batch that it replaces stays until the new one lies whole in a folder beside its files.
 */
public final class NewFolder implements AutoCloseable {
  private static final String CLAIM = "import.claim";
  private static final String STAGE = "import.new";
  private static final int MAX_MARK_BYTES = 128;
  private static final Pattern TRACE = Pattern.compile("(shard-\\d+|preprocessed)\\.trace");
  private static final Set<String> BESIDE_TRACES =
      Set.of(FileNames.BATCH_INDEX, FileNames.MACHINE, FileNames.KEY);

  /** How the import and its tasks write. A task that outlives the import is refused. */
  public record Writer(URI folder, RunId run, boolean staged) implements Serializable {
    /** A trace is a witness, so it is its owner's alone. */
    public void publish(String name, byte[] bytes, Configuration hadoop) {
      HadoopFolder claimed = HadoopFolder.at(folder, hadoop);
      if (!holds(claimed)) {
        throw new BadInputException(
            claimed
                + " is not the folder that this import has claimed. Leave it unchanged during the import, on storage that all executors share.");
      }
      HadoopFolder files = staged ? claimed.folder(STAGE) : claimed;
      new Publisher(TRACE.matcher(name).matches() ? files.ownerOnly() : files).publish(name, bytes);
    }

    private boolean holds(HadoopFolder files) {
      return holder(files).equals(Optional.of(run));
    }
  }

  private final HadoopFolder folder;
  private final Writer writer;
  private boolean kept;

  private NewFolder(HadoopFolder folder, Writer writer) {
    this.folder = folder;
    this.writer = writer;
  }

  /** With {@code overwrite}, it may hold a batch, or what a killed import has left. */
  public static void requireFree(HadoopFolder folder, boolean overwrite) {
    boolean claimed = folder.has(CLAIM);
    if (claimed && !(overwrite && holder(folder).filter(RunId::isDead).isPresent())) {
      throw taken(folder);
    }
    List<HadoopFolder.Entry> entries =
        folder.list().values().stream()
            .filter(entry -> Claim.occupiesFolder(entry.name()) && !entry.name().equals(CLAIM))
            .toList();
    if (entries.isEmpty()) {
      return;
    }
    Predicate<HadoopFolder.Entry> replaceable =
        claimed ? entry -> isOfABatch(entry) || entry.name().equals(STAGE) : listedIn(folder);
    Optional<HadoopFolder.Entry> other = entries.stream().filter(replaceable.negate()).findFirst();
    if (other.isPresent()) {
      throw new BadInputException(
          "%s holds %s%s. Nothing in it was changed; name a new or empty folder."
              .formatted(
                  folder,
                  other.get().name(),
                  overwrite ? ", which is no file of an imported batch" : ""));
    }
    if (!overwrite) {
      throw new BadInputException(
          folder
              + " holds a batch. Nothing in it was changed; name a new or empty folder, or ask to overwrite it.");
    }
  }

  /**
   * Of several runs that claim a folder at once, one gets it. The file that says so outlasts a
   * killed import, whose traces no other may then take for its own.
   */
  public static NewFolder claim(HadoopFolder folder, boolean overwrite) {
    RunId run = RunId.fresh();
    Claim claim = new Claim(folder, Claim.FOLDER, run.nonce(), run);
    claim.take(() -> requireFree(folder, overwrite), () -> taken(folder));
    try {
      boolean staged = overwrite && clearRemains(folder);
      mark(folder, run, staged);
      return new NewFolder(folder, new Writer(folder.uri(), run, staged));
    } finally {
      claim.release();
    }
  }

  public Writer writer() {
    return writer;
  }

  /** Once the index is written. */
  public void keep() {
    if (writer.staged()) {
      Waits.despiteInterrupt(this::replace);
    }
    kept = true;
  }

  @Override
  public void close() {
    Waits.despiteInterrupt(this::leave);
  }

  /**
   * The old index goes first and the new one comes last, so the folder never passes for a mixture.
   */
  private void replace() {
    HadoopFolder stage = folder.folder(STAGE);
    List<String> names =
        stage.list().keySet().stream()
            .sorted(Comparator.comparing(FileNames.BATCH_INDEX::equals))
            .toList();
    deleteBatch(folder);
    names.forEach(name -> stage.moveTo(folder, name));
  }

  private void leave() {
    if (!writer.holds(folder)) {
      return;
    }
    boolean holdsTheOldBatch = writer.staged() && folder.has(FileNames.BATCH_INDEX);
    if (!kept && !holdsTheOldBatch) {
      deleteBatch(folder);
    }
    if (writer.staged()) {
      folder.delete(STAGE);
    }
    folder.delete(CLAIM);
  }

  /** Removes what a killed import has left, and says whether a whole batch is there. */
  private static boolean clearRemains(HadoopFolder folder) {
    boolean whole = folder.has(FileNames.BATCH_INDEX);
    if (folder.has(CLAIM)) {
      if (!whole) {
        deleteBatch(folder);
      }
      folder.delete(STAGE);
      folder.delete(CLAIM);
    }
    return whole;
  }

  private static void mark(HadoopFolder folder, RunId run, boolean staged) {
    try {
      folder.create(CLAIM, run.toString().getBytes(US_ASCII));
      if (staged) {
        folder.folder(STAGE).make();
      }
    } catch (UncheckedIOException e) {
      folder.delete(CLAIM);
      throw e;
    }
  }

  private static Optional<RunId> holder(HadoopFolder folder) {
    return folder
        .read(CLAIM, MAX_MARK_BYTES)
        .flatMap(mark -> RunId.atEndOf("-" + new String(mark, US_ASCII)));
  }

  private static void deleteBatch(HadoopFolder folder) {
    folder.delete(FileNames.BATCH_INDEX);
    folder.list().values().stream()
        .filter(NewFolder::isOfABatch)
        .forEach(file -> folder.delete(file.name()));
  }

  private static boolean isOfABatch(HadoopFolder.Entry entry) {
    return !entry.isFolder()
        && (BESIDE_TRACES.contains(entry.name()) || TRACE.matcher(entry.name()).matches());
  }

  /** Nothing that an index does not list is known to be its batch's, not even an output. */
  private static Predicate<HadoopFolder.Entry> listedIn(HadoopFolder folder) {
    Set<String> names = new HashSet<>(BESIDE_TRACES);
    names.add(FileNames.PREPROCESSED);
    try {
      IntStream.range(0, BatchIndex.read(folder).shards().size())
          .mapToObj(FileNames::trace)
          .forEach(names::add);
    } catch (BadInputException noBatch) {
      return entry -> false;
    }
    return entry -> !entry.isFolder() && names.contains(entry.name());
  }

  private static BadInputException taken(HadoopFolder folder) {
    return new BadInputException(
        folder
            + " is that of an import or a job that is running, or was killed. Remove it, or name another.");
  }
}
