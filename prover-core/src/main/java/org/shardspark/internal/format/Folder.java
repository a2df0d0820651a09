package org.shardspark.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;

/**
 * A read-only view of a folder's files. A missing file is a {@link java.io.FileNotFoundException}
 * or a {@link java.nio.file.NoSuchFileException}. The caller closes what it opens.
 */
public interface Folder {
  /** The file's path or address, for messages. */
  String describe(String name);

  InputStream open(String name) throws IOException;

  long size(String name) throws IOException;

  /** Traces are read through this. Storage that can fill a direct buffer should override it. */
  default ReadableByteChannel channel(String name) throws IOException {
    return Channels.newChannel(open(name));
  }
}
