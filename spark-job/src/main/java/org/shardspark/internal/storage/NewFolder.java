package org.shardspark.internal.storage;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;

/** A folder that one import has to itself. Closing it takes back the batch, unless that is kept. */
public final class NewFolder implements AutoCloseable {
  private static final String CLAIM = "import.claim";
  private static final Pattern TRACE = Pattern.compile("(shard-\\d+|preprocessed)\\.trace");

  private final HadoopFolder folder;
  private boolean kept;

  private NewFolder(HadoopFolder folder) {
    this.folder = folder;
  }

  public static void requireEmpty(HadoopFolder folder) {
    if (folder.has(CLAIM)) {
      throw taken(folder);
    }
    requireOnlyClaim(folder);
  }

  /** Of several imports that claim a folder at once, one gets it. */
  public static NewFolder claim(HadoopFolder folder) {
    requireEmpty(folder);
    byte[] mark = UUID.randomUUID().toString().getBytes(StandardCharsets.US_ASCII);
    folder.create(CLAIM, mark);
    if (!Arrays.equals(mark, folder.read(CLAIM, mark.length).orElse(null))) {
      throw taken(folder);
    }
    try {
      requireOnlyClaim(folder);
    } catch (BadInputException anotherHasFinished) {
      folder.delete(CLAIM);
      throw anotherHasFinished;
    }
    return new NewFolder(folder);
  }

  public void keep() {
    kept = true;
  }

  @Override
  public void close() {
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
            .filter(name -> !name.startsWith(".") && !name.equals(CLAIM))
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
            + " is that of an import that is running, or was killed. Remove it, or name another.");
  }
}
