package org.shardspark.internal.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import java.util.stream.Collectors;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.JsonRecords;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.report.JsonReport;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.Publisher;

/**
 * A guest's fault, kept in the folder that its proofs would have had.
 *
 * @param attempt the digest of the program, the input and the limits that are to be tried now
 */
record FaultFile(HadoopFolder folder, String attempt) {
  static final String NAME = "fault.json";

  private static final String FORMAT = "shardspark-fault";

  private record Contents(String attempt, String reason) {}

  /** Throws the fault if it is this attempt's. That of another attempt no longer holds. */
  void throwOrRemove() {
    Optional<HadoopFolder.Entry> stored = folder.file(NAME);
    if (stored.isEmpty()) {
      return;
    }
    // A sweep that is killed while it records a fault leaves an empty file.
    if (stored.get().bytes() > 0) {
      Contents contents =
          new FolderReader(folder, "Remove it, and the input is tried again.")
              .parse(NAME, in -> JsonRecords.read(in, FORMAT, Contents.class));
      if (contents.attempt().equals(attempt)) {
        throw new GuestFaultException(
            contents.reason().lines().map(Printable::of).collect(Collectors.joining("\n")));
      }
    }
    folder.delete(NAME);
  }

  /** The guest's last lines may show its input, so only the owner may read them. */
  void record(GuestFaultException fault) {
    Contents contents = new Contents(attempt, String.valueOf(fault.getMessage()));
    folder.make();
    new Publisher(folder.ownerOnly())
        .publish(NAME, (JsonReport.of(FORMAT, contents).toPrettyString() + "\n").getBytes(UTF_8));
  }
}
