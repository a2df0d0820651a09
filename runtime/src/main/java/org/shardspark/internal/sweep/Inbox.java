package org.shardspark.internal.sweep;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.NaturalOrder;

/** A folder of things to prove, and the folder that gets a folder of proofs for each. */
public record Inbox(HadoopFolder folder, HadoopFolder out) {
  /** What Hadoop, editors, file managers and disks leave in a folder. */
  private static final Pattern NOT_THE_USERS =
      Pattern.compile(
          "[._].*|.*~|lost\\+found|thumbs\\.db|desktop\\.ini",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  /** In natural order, and without the way to {@link #out}. */
  List<HadoopFolder.Entry> entries() {
    Map<String, HadoopFolder.Entry> entries = folder.list();
    if (entries.isEmpty() && !folder.exists()) {
      throw new BadInputException(
          folder + " does not exist. Name the folder that holds the batches or inputs.");
    }
    if (entries.containsKey(FileNames.BATCH_INDEX)) {
      throw new BadInputException(
          folder + " is one batch. Use 'prove', or name the folder that holds it.");
    }
    if (folder.uri().equals(out.uri())) {
      throw new BadInputException("--out is the inbox. Give the proofs a folder of their own.");
    }
    return entries.values().stream()
        .filter(entry -> !NOT_THE_USERS.matcher(entry.name()).matches())
        .filter(entry -> !(out + "/").startsWith(folder.folder(entry.name()) + "/"))
        .sorted(Comparator.comparing(HadoopFolder.Entry::name, NaturalOrder.OF_NAMES))
        .toList();
  }
}
