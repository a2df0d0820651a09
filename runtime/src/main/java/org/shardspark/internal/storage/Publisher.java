package org.shardspark.internal.storage;

import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;

/**
 * Writes files that several attempts, or several runs, may write at once. None is ever opened for
 * writing twice: a slower writer that truncated a finished file and was then killed would undo it.
 */
public record Publisher(HadoopFolder folder) {
  /** Enough to look, delete, create and look again, with other writers in between. */
  private static final int MAX_ROUNDS = 12;

  /** How long a wrong file must stay the same to count as abandoned. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  /** Returns once the file has been read back with these bytes. */
  public void publish(String name, byte[] bytes) {
    publish(name, bytes, bytes.length + 1, found -> Arrays.equals(found, bytes));
  }

  /** Leaves a file of up to {@code limit} bytes as it is if that will do too. */
  void publish(String name, byte[] bytes, int limit, Predicate<byte[]> willDo) {
    byte[] wrong = null;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Optional<byte[]> found = folder.read(name, limit);
      if (found.isEmpty()) {
        folder.create(name, bytes);
      } else if (willDo.test(found.get())) {
        return;
      } else if (Arrays.equals(found.get(), wrong)) {
        folder.delete(name);
      } else {
        Waits.pause(PATIENCE);
      }
      wrong = found.orElse(null);
    }
    throw new SystemException(
        folder.describe(name)
            + " does not keep what is written to it. Check the storage, and what else writes there.",
        null);
  }
}
