package org.shardspark.internal.node;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;

/** What earlier runs have left. A killed one may have cut a file short. */
final class Kept {
  private Kept() {}

  /** The first that the verifier does not reject. */
  static Optional<byte[]> first(List<byte[]> files, Consumer<byte[]> verifier) {
    return files.stream().filter(file -> holds(file, verifier)).findFirst();
  }

  private static boolean holds(byte[] file, Consumer<byte[]> verifier) {
    try {
      verifier.accept(file);
      return true;
    } catch (InvalidException | BadInputException damaged) {
      return false;
    }
  }
}
