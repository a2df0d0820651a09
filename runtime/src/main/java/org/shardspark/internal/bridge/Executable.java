package org.shardspark.internal.bridge;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.host.ExecutableFolder;
import org.shardspark.internal.report.HostException;

/** A program that Spark has shipped, or a copy of it if Spark's folder is mounted noexec. */
final class Executable implements Resource {
  /** A child inherits open files for a moment, and Linux runs no file that is open for writing. */
  private static final Object COPYING_OR_STARTING = new Object();

  private final Path shipped;
  private final Path path;

  Executable(Path shipped) {
    this.shipped = shipped;
    this.path = Files.isExecutable(shipped) ? shipped : copy(shipped);
  }

  static Process start(ProcessBuilder builder) throws IOException {
    synchronized (COPYING_OR_STARTING) {
      return builder.start();
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    if (!path.equals(shipped)) {
      FileUtils.deleteQuietly(path.toFile());
    }
  }

  private static Path copy(Path shipped) {
    Path copy =
        ExecutableFolder.find()
            .orElseThrow(() -> new HostException(ExecutableFolder.remedy()))
            .resolve(shipped.getFileName() + "-" + UUID.randomUUID());
    synchronized (COPYING_OR_STARTING) {
      try {
        return Files.copy(shipped, copy);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "%s cannot be copied to %s: %s".formatted(shipped, copy, e), e);
      }
    }
  }
}
