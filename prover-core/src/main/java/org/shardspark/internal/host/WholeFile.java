package org.shardspark.internal.host;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a local file that others may be reading or writing, so that it appears whole. */
public final class WholeFile {
  /** Ends the name of what a killed writer leaves. That name begins with the file's, and digits. */
  public static final String PARTIAL = ".partial";

  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private WholeFile() {}

  /** Makes the folder too. */
  public static void write(Path file, Contents contents) throws IOException {
    Path folder = Files.createDirectories(file.toAbsolutePath().getParent());
    Path partial = Files.createTempFile(folder, file.getFileName().toString(), PARTIAL);
    try {
      try (OutputStream out = Files.newOutputStream(partial)) {
        contents.writeTo(out);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
