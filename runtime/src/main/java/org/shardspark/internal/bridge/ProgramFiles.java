package org.shardspark.internal.bridge;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.SetupDigests;

/** A program's machine, key and preprocessed columns, as its bridge has derived them. */
public record ProgramFiles(SetupDigests digests, Map<String, byte[]> contents) implements Folder {
  public long bytes() {
    return contents.values().stream().mapToLong(file -> file.length).sum();
  }

  @Override
  public String describe(String name) {
    return "the bridge's " + name;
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
