package org.shardspark.internal.format;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/**
 * Files in memory.
 *
 * @param owner what messages put before a file's name
 */
public record HeldFiles(String owner, Map<String, byte[]> contents) implements Folder {
  @Override
  public String describe(String name) {
    return owner + name;
  }

  @Override
  public InputStream open(String name) throws IOException {
    return new ByteArrayInputStream(file(name));
  }

  @Override
  public long size(String name) throws IOException {
    return file(name).length;
  }

  private byte[] file(String name) throws FileNotFoundException {
    return Optional.ofNullable(contents.get(name))
        .orElseThrow(() -> new FileNotFoundException(name));
  }
}
