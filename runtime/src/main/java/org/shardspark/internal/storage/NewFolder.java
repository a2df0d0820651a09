package org.shardspark.internal.storage;

import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.report.Waits;

/** A folder that one import has to itself. Closing it takes back the batch, unless that is kept. */
public final class NewFolder implements AutoCloseable {
  private static final String CLAIM = "import.claim";
  private static final Pattern TRACE = Pattern.compile("(shard-\\d+|preprocessed)\\.trace");

  /** How the import and its tasks write. A task that outlives the import is refused. */
  public record Writer(URI folder, RunId run) implements Serializable {
    /** A trace is a witness, so it is its owner's alone. */
    public void publish(String name, byte[] bytes, Configuration hadoop) {
      HadoopFolder files = HadoopFolder.at(folder, hadoop);
      if (!holds(files)) {
        throw new BadInputException(
            files
                + " is not the folder that this import has claimed. Leave it unchanged during the import, on storage that all executors share.");
      }
      new Publisher(TRACE.matcher(name).matches() ? files.ownerOnly() : files).publish(name, bytes);
    }

    private boolean holds(HadoopFolder files) {
      return Arrays.equals(mark(), files.read(CLAIM, mark().length + 1).orElse(null));
    }

    private byte[] mark() {
      return run.toString().getBytes(StandardCharsets.US_ASCII);
    }
  }

  private final HadoopFolder folder;
  private final Writer writer;
  private boolean kept;

  private NewFolder(HadoopFolder folder, RunId run) {
    this.folder = folder;
    this.writer = new Writer(folder.uri(), run);
  }

  public static void requireEmpty(HadoopFolder folder) {
    if (folder.has(CLAIM)) {
      throw taken(folder);
    }
    requireOnlyClaim(folder);
  }

  /**
   * Of several runs that claim a folder at once, one gets it. The file that says so outlasts a
   * killed import, whose traces no other may then take for its own.
   */
  public static NewFolder claim(HadoopFolder folder) {
    RunId run = RunId.fresh();
    NewFolder claimed = new NewFolder(folder, run);
    Claim claim = new Claim(folder, Claim.FOLDER, run.nonce(), run);
    claim.take(() -> requireEmpty(folder), () -> taken(folder));
    try {
      folder.create(CLAIM, claimed.writer.mark());
    } catch (UncheckedIOException e) {
      folder.delete(CLAIM);
      throw e;
    } finally {
      claim.release();
    }
    return claimed;
  }

  public Writer writer() {
    return writer;
  }

  public void keep() {
    kept = true;
  }

  @Override
  public void close() {
    Waits.despiteInterrupt(this::leave);
  }

  private void leave() {
    if (!writer.holds(folder)) {
      return;
    }
    if (!kept) {
      folder.delete(FileNames.BATCH_INDEX);
      folder.delete(FileNames.MACHINE);
      folder.delete(FileNames.KEY);
      folder.list().keySet().stream().filter(TRACE.asMatchPredicate()).forEach(folder::delete);
    }
    folder.delete(CLAIM);
  }

  private static void requireOnlyClaim(HadoopFolder folder) {
    Optional<String> other =
        folder.list().keySet().stream()
            .filter(name -> Claim.occupiesFolder(name) && !name.equals(CLAIM))
            .findFirst();
    if (other.isPresent()) {
      throw new BadInputException(
          "%s holds %s. Nothing in it was changed; name a new or empty folder."
              .formatted(folder, other.get()));
    }
  }

  private static BadInputException taken(HadoopFolder folder) {
    return new BadInputException(
        folder
            + " is that of an import or a job that is running, or was killed. Remove it, or name another.");
  }
}
