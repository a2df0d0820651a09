package org.shardspark.internal.format;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder of this machine's file system. */
public record LocalFolder(Path path) implements Folder {
  @Override
  public String describe(String name) {
    return path.resolve(name).toString();
  }

  /** {@link Folder#channel} finds the file's own channel behind a {@link FileInputStream}. */
  @Override
  public InputStream open(String name) throws IOException {
    return new FileInputStream(path.resolve(name).toFile());
  }

  @Override
  public long size(String name) throws IOException {
    return Files.size(path.resolve(name));
  }
}
