package org.shardspark.internal.storage;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.ReadableByteChannel;
import java.time.Instant;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Folder;

/** A folder on any of Hadoop's file systems. It never renames, which object stores cannot. */
public final class HadoopFolder implements Folder {
  private static final Pattern URI_START = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/");

  /** A user and a password before the host, as opposed to a host and its port. */
  private static final Pattern PASSWORD = Pattern.compile("[^/]*://[^/:@\\[]*:(?!\\d+/)[^@]*@");

  /** A file or a folder within a folder. */
  public record Entry(String name, boolean isFolder, long bytes, Instant modified) {}

  private final FileSystem files;
  private final Path path;

  private HadoopFolder(FileSystem files, Path path) {
    // The formats carry their own checksums; Hadoop's would lie beside them as .crc files.
    this.files = files instanceof ChecksumFileSystem summed ? summed.getRawFileSystem() : files;
    this.path = files.makeQualified(path);
  }

  /** {@code location} is a URI, or a path on the default file system. It need not exist. */
  public static HadoopFolder at(String location, Configuration hadoop) {
    if (PASSWORD.matcher(location).lookingAt()) {
      throw new BadInputException(
          "A URI holds a password, which logs and messages would repeat. Give credentials in Hadoop's configuration instead.");
    }
    try {
      return at(parse(location), hadoop);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "'%s' is no path or URI: %s.".formatted(location, e.getMessage()), e);
    }
  }

  public static HadoopFolder at(URI location, Configuration hadoop) {
    return at(new Path(location), hadoop);
  }

  private static HadoopFolder at(Path path, Configuration hadoop) {
    try {
      return new HadoopFolder(path.getFileSystem(hadoop), path);
    } catch (UnsupportedFileSystemException e) {
      throw noConnector(path, e);
    } catch (IOException e) {
      throw new UncheckedIOException(path + " cannot be reached: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      throw e.getCause() instanceof ClassNotFoundException ? noConnector(path, e) : e;
    }
  }

  private static BadInputException noConnector(Path path, Exception cause) {
    return new BadInputException(
        "%s is on a file system that Hadoop does not have here. Check the scheme, or use a Spark with its connector."
            .formatted(path),
        cause);
  }

  private static Path parse(String location) {
    if (!URI_START.matcher(location).lookingAt()) {
      // Three arguments, so that a colon in a name is not taken for the end of a scheme.
      return new Path(null, null, location);
    }
    if (location.startsWith("file:") && location.contains("%") && !location.contains(" ")) {
      return new Path("file", null, URI.create(location).getPath());
    }
    return new Path(location);
  }

  /** The whole address, which means the same folder on every executor. */
  public URI uri() {
    return path.toUri();
  }

  /** The whole address, as {@link #at(String, Configuration)} reads it. */
  public String location() {
    return uri().getScheme().equals("file") ? uri().toString() : path.toString();
  }

  public HadoopFolder parent() {
    return new HadoopFolder(files, path.isRoot() ? path : path.getParent());
  }

  public HadoopFolder folder(String name) {
    return new HadoopFolder(files, child(name));
  }

  public String name() {
    return path.getName();
  }

  @Override
  public String describe(String name) {
    return describe(child(name));
  }

  @Override
  public InputStream open(String name) throws IOException {
    return files.open(child(name));
  }

  /** A local file's channel reads into pinned memory with no copy through the heap. */
  @Override
  public ReadableByteChannel channel(String name) throws IOException {
    return files instanceof RawLocalFileSystem local
        ? new FileInputStream(local.pathToFile(child(name))).getChannel()
        : Folder.super.channel(name);
  }

  @Override
  public long size(String name) throws IOException {
    return files.getFileStatus(child(name)).getLen();
  }

  public boolean has(String name) {
    return folder(name).exists();
  }

  public boolean isFile() {
    try {
      return exists() && files.getFileStatus(path).isFile();
    } catch (IOException e) {
      throw failed(toString(), "read", e);
    }
  }

  public boolean exists() {
    try {
      return files.exists(path);
    } catch (IOException e) {
      throw failed(toString(), "read", e);
    }
  }

  /** A file's first bytes, at most {@code limit}, unless it does not exist. */
  public Optional<byte[]> read(String name, int limit) {
    try (InputStream in = open(name)) {
      return Optional.of(in.readNBytes(limit));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failed(describe(name), "read", e);
    }
  }

  /** What is in the folder, by name; nothing if it does not exist. */
  public SortedMap<String, Entry> list() {
    SortedMap<String, Entry> entries = new TreeMap<>();
    try {
      if (!files.getFileStatus(path).isDirectory()) {
        throw new BadInputException(this + " is a file. Name a folder.");
      }
      for (FileStatus file : files.listStatus(path)) {
        String name = file.getPath().getName();
        Instant modified = Instant.ofEpochMilli(file.getModificationTime());
        entries.put(name, new Entry(name, file.isDirectory(), file.getLen(), modified));
      }
      return entries;
    } catch (FileNotFoundException e) {
      return entries;
    } catch (IOException e) {
      throw failed(toString(), "listed", e);
    }
  }

  /** Creates or replaces a file, and the folder with it. A crash may leave part of the file. */
  public void copyFrom(Folder source, String sourceName, String name) {
    try (InputStream in = source.open(sourceName);
        OutputStream out = files.create(child(name), true)) {
      in.transferTo(out);
    } catch (IOException | FSError e) {
      throw failed(source.describe(sourceName), "copied to " + describe(name), e);
    }
  }

  /** As {@link #copyFrom}, but does nothing if the file exists. */
  void create(String name, byte[] bytes) {
    try (OutputStream out = files.create(child(name), false)) {
      out.write(bytes);
    } catch (FileAlreadyExistsException anotherWriter) {
      // The caller looks at what that one writes.
    } catch (IOException | FSError e) {
      throw failed(describe(name), "written", e);
    }
  }

  /** Removes a file, or a folder with all that is in it, if it exists. */
  public void delete(String name) {
    try {
      files.delete(child(name), true);
    } catch (IOException e) {
      throw failed(describe(name), "deleted", e);
    }
  }

  @Override
  public String toString() {
    return describe(path);
  }

  FileSystem files() {
    return files;
  }

  Path path() {
    return path;
  }

  private Path child(String name) {
    return new Path(path, new Path(null, null, name));
  }

  private static String describe(Path file) {
    return file.toUri().getScheme().equals("file") ? file.toUri().getPath() : file.toString();
  }

  /** Hadoop's local file system wraps a full disk's exception in an {@code FSError}. */
  static UncheckedIOException failed(String file, String verb, Throwable thrown) {
    IOException cause = thrown instanceof IOException io ? io : new IOException(thrown.getCause());
    return new UncheckedIOException(
        "%s cannot be %s: %s. Check that the storage is up, and its space and permissions, then run again."
            .formatted(file, verb, thrown.getMessage()),
        cause);
  }
}
