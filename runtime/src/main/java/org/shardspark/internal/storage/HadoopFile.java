package org.shardspark.internal.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.AccessControlException;
import org.shardspark.internal.failure.BadInputException;

/** One large file on any of Hadoop's file systems. It need not exist. */
public final class HadoopFile {
  private static final int BUFFER_BYTES = 1 << 20;

  /** {@code marks} change when the file does, as far as its file system shows that. */
  public record Version(long bytes, String marks) {}

  /** Uses a channel that is closed afterwards. */
  public interface Transfer<C> {
    void run(C channel) throws IOException;
  }

  private final HadoopFolder place;
  private final FileSystem files;
  private final Path path;

  public HadoopFile(HadoopFolder place) {
    this.place = place;
    this.files = place.files();
    this.path = place.path();
  }

  public static HadoopFile at(URI location, Configuration hadoop) {
    return new HadoopFile(HadoopFolder.at(location, hadoop));
  }

  public URI uri() {
    return place.uri();
  }

  public Version version() {
    try {
      if (files instanceof RawLocalFileSystem local) {
        // Tools that copy a file keep its time of modification, but not its time of change.
        Map<String, Object> attributes =
            Files.readAttributes(
                local.pathToFile(path).toPath(),
                "unix:isRegularFile,size,ino,ctime,lastModifiedTime");
        requireFile(Boolean.TRUE.equals(attributes.get("isRegularFile")));
        return new Version(
            (Long) attributes.getOrDefault("size", 0L), new TreeMap<>(attributes).toString());
      }
      FileStatus status = files.getFileStatus(path);
      requireFile(status.isFile());
      String etag = status instanceof EtagSource tagged ? tagged.getEtag() : "";
      return new Version(status.getLen(), status.getModificationTime() + " " + etag);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** A local file's channel reads into pinned memory with no copy through the heap. */
  public void read(long offset, Transfer<ReadableByteChannel> reader) {
    try {
      if (files instanceof RawLocalFileSystem local) {
        try (FileChannel in = FileChannel.open(local.pathToFile(path).toPath())) {
          reader.run(in.position(offset));
        }
      } else {
        try (FSDataInputStream in = files.open(path, BUFFER_BYTES)) {
          in.seek(offset);
          reader.run(Channels.newChannel(in));
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Creates it, and its folder. A failure may leave part of it. */
  public void write(Transfer<WritableByteChannel> writer) {
    try (WritableByteChannel out = Channels.newChannel(place.createFile(false))) {
      writer.run(out);
    } catch (IOException | FSError e) {
      throw HadoopFolder.failed(toString(), "written", e);
    }
  }

  /** To the channel of {@link #write}. */
  public void append(WritableByteChannel out, ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        out.write(bytes);
      }
    } catch (IOException | FSError e) {
      throw HadoopFolder.failed(toString(), "written", e);
    }
  }

  public void requireAbsent() {
    if (place.exists()) {
      throw exists();
    }
  }

  /** In one step, and never over another file. On an object store, that takes a {@link Claim}. */
  public void moveTo(HadoopFile target) {
    target.requireAbsent();
    try {
      if (files instanceof RawLocalFileSystem local) {
        LocalDisk.move(local.pathToFile(path).toPath(), local.pathToFile(target.path).toPath());
      } else if (!files.rename(path, target.path)) {
        target.requireAbsent();
        throw new IOException("the file system refused to rename " + this);
      }
    } catch (FileAlreadyExistsException e) {
      throw target.exists();
    } catch (IOException e) {
      throw HadoopFolder.failed(target.toString(), "written", e);
    }
  }

  @Override
  public String toString() {
    return place.toString();
  }

  private BadInputException exists() {
    return new BadInputException(
        this + " exists, and was not changed. Remove it, or name another file.");
  }

  private void requireFile(boolean isFile) {
    if (!isFile) {
      throw new BadInputException(this + " is a folder, a pipe or a device. Name a file.");
    }
  }

  private RuntimeException unreadable(IOException e) {
    if (e instanceof AccessDeniedException || e instanceof AccessControlException) {
      return new BadInputException(this + " may not be read. Check its permissions.", e);
    }
    if (e instanceof NoSuchFileException || e instanceof FileNotFoundException) {
      return new BadInputException(
          this + " does not exist. Check the path, which the driver and every executor must reach.",
          e);
    }
    return HadoopFolder.failed(toString(), "read", e);
  }
}
