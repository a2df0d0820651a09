package org.shardspark.internal.storage;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Folder;

/**
 * A folder on any of Hadoop's file systems. Nothing relies on an atomic rename, which object stores
 * lack.
 */
public final class HadoopFolder implements Folder {
  private static final FsPermission ALL_BUT_THE_OWNER = FsPermission.createImmutable((short) 0077);
  private static final int BUFFER_BYTES = 1 << 16;

  /** A file or a folder within a folder. */
  public record Entry(String name, boolean isFolder, long bytes, Instant modified) {
    private static Entry of(FileStatus file) {
      Instant modified = Instant.ofEpochMilli(file.getModificationTime());
      return new Entry(file.getPath().getName(), file.isDirectory(), file.getLen(), modified);
    }
  }

  private final FileSystem files;
  private final Path path;
  private final boolean ownerOnly;

  private HadoopFolder(FileSystem files, Path path, boolean ownerOnly) {
    // The formats carry their own checksums; Hadoop's would lie beside them as .crc files.
    this.files = files instanceof ChecksumFileSystem summed ? summed.getRawFileSystem() : files;
    this.path = files.makeQualified(path);
    this.ownerOnly = ownerOnly;
  }

  /** {@code location} is a URI, or a path on the default file system. It need not exist. */
  public static HadoopFolder at(String location, Configuration hadoop) {
    try {
      return at(Locations.parse(location, hadoop), hadoop);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "'%s' is no path or URI: %s.".formatted(location, e.getMessage()), e);
    }
  }

  public static HadoopFolder at(URI location, Configuration hadoop) {
    return at(Locations.of(location), hadoop);
  }

  private static HadoopFolder at(Path path, Configuration hadoop) {
    try {
      if (Locations.isLocal(path.toUri().getScheme(), hadoop)) {
        return new HadoopFolder(LocalDisk.fileSystem(hadoop), path, false);
      }
      HadoopLogin.ensure();
      return new HadoopFolder(path.getFileSystem(hadoop), path, false);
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

  /** The whole address, which means the same folder on every executor. */
  public URI uri() {
    return path.toUri();
  }

  /** The whole address, as {@link #at(String, Configuration)} reads it. */
  public String location() {
    return uri().getScheme().equals("file") ? uri().toString() : path.toString();
  }

  public HadoopFolder parent() {
    return new HadoopFolder(files, path.isRoot() ? path : path.getParent(), false);
  }

  public HadoopFolder folder(String name) {
    return new HadoopFolder(files, child(name), ownerOnly);
  }

  /**
   * The same folder, in which new files and folders are their owner's alone from their creation. A
   * file does not bring its folder with it, so a late task cannot revive one that was removed.
   */
  public HadoopFolder ownerOnly() {
    return new HadoopFolder(files, path, true);
  }

  /** Creates the folder unless it exists. Those above it get the usual mode. */
  public void make() {
    try {
      try {
        makeFolders();
      } catch (NoSuchFileException parentRemovedAsEmpty) {
        makeFolders();
      }
    } catch (IOException e) {
      throw failed(toString(), "created", e);
    }
  }

  /** What its file system has left, if that says. The folder need not exist. */
  public OptionalLong freeBytes() {
    if (files instanceof RawLocalFileSystem local) {
      File folder = local.pathToFile(path);
      return LocalDisk.totalBytes(folder) == 0
          ? OptionalLong.empty()
          : OptionalLong.of(LocalDisk.freeBytes(folder));
    }
    try {
      long free = files.getStatus(path).getRemaining();
      return free == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(free);
    } catch (IOException | UnsupportedOperationException unknown) {
      return OptionalLong.empty();
    }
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
    try {
      return files.open(child(name));
    } catch (FileNotFoundException | AccessControlException e) {
      requireAllowed(name, e);
      throw e;
    }
  }

  /** A local file's channel reads into pinned memory with no copy through the heap. */
  @Override
  public ReadableByteChannel channel(String name) throws IOException {
    try {
      return files instanceof RawLocalFileSystem local
          ? new FileInputStream(local.pathToFile(child(name))).getChannel()
          : Folder.super.channel(name);
    } catch (FileNotFoundException e) {
      requireAllowed(name, e);
      throw e;
    }
  }

  @Override
  public long size(String name) throws IOException {
    return files.getFileStatus(child(name)).getLen();
  }

  public boolean has(String name) {
    return folder(name).exists();
  }

  /** False if either file is missing. */
  public boolean haveSameBytes(String name, String other) {
    return read(name, Integer.MAX_VALUE)
        .filter(bytes -> Arrays.equals(bytes, read(other, bytes.length + 1).orElse(null)))
        .isPresent();
  }

  public boolean isFile() {
    try {
      return exists() && files.getFileStatus(path).isFile();
    } catch (IOException e) {
      throw failed(toString(), "read", e);
    }
  }

  /** Empty unless that is a plain file. Reading a pipe might never end. */
  public Optional<Entry> file(String name) {
    if (files instanceof RawLocalFileSystem local && !local.pathToFile(child(name)).isFile()) {
      return Optional.empty();
    }
    try {
      return Optional.of(files.getFileStatus(child(name)))
          .filter(FileStatus::isFile)
          .map(Entry::of);
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failed(describe(name), "read", e);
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

  /** The same for a file that is not being written, in one piece of memory. */
  public Optional<ByteBuffer> readWhole(String name, IntFunction<ByteBuffer> allocate) {
    try (ReadableByteChannel in = channel(name)) {
      int size = Math.toIntExact(size(name));
      ByteBuffer bytes = allocate.apply(size).slice(0, size);
      // A longer read into the heap would pass through as much native memory.
      int piece = bytes.isDirect() ? size : BUFFER_BYTES;
      for (int start = 0; start < size; start += piece) {
        IOUtils.readFully(in, bytes.slice(start, Math.min(piece, size - start)));
      }
      return Optional.of(bytes);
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
        entries.put(file.getPath().getName(), Entry.of(file));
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
        OutputStream out = folder(name).createFile(true)) {
      in.transferTo(out);
    } catch (IOException | FSError e) {
      throw failed(source.describe(sourceName), "copied to " + describe(name), e);
    }
  }

  /** As {@link #copyFrom}, from a stream whose own failures are unchecked. */
  public void write(String name, InputStream contents) {
    try (OutputStream out = folder(name).createFile(true)) {
      IOUtils.copyLarge(contents, out, new byte[BUFFER_BYTES]);
    } catch (IOException | FSError e) {
      throw failed(describe(name), "written", e);
    }
  }

  /** As {@link #copyFrom}, but does nothing if the file exists. */
  public void create(String name, byte[] bytes) {
    try (OutputStream out = folder(name).createFile(false)) {
      // A channel would copy all the bytes to native memory first.
      IOUtils.writeChunked(bytes, out);
    } catch (IOException | FSError e) {
      if (!meansThatItExists(e)) {
        throw failed(describe(name), "written", e);
      }
    }
  }

  /** Removes a file, or a folder with all that is in it, if it exists. */
  public void delete(String name) {
    try {
      // A local folder is not removed if a late task adds a file meanwhile.
      if (!files.delete(child(name), true) && files instanceof RawLocalFileSystem) {
        files.delete(child(name), true);
      }
    } catch (IOException e) {
      throw failed(describe(name), "deleted", e);
    }
  }

  /** An object store copies the file. {@code target} must lack one of that name. */
  void moveTo(HadoopFolder target, String name) {
    try {
      if (!files.rename(child(name), target.child(name))) {
        throw new IOException("the file system refused");
      }
    } catch (IOException | FSError e) {
      throw failed(describe(name), "moved to " + target, e);
    }
  }

  /** Leaves a folder that holds anything, or that gets anything meanwhile. */
  void deleteIfEmpty() {
    try {
      if (files instanceof RawLocalFileSystem local) {
        Files.deleteIfExists(local.pathToFile(path).toPath());
      } else if (list().isEmpty()) {
        files.delete(path, false);
      }
    } catch (DirectoryNotEmptyException | PathIsNotEmptyDirectoryException inUse) {
      // Its last user removes it.
    } catch (IOException e) {
      if (list().isEmpty()) {
        throw failed(toString(), "deleted", e);
      }
    }
  }

  /** Opens this path as a new file. On an object store, two that do so at once both succeed. */
  OutputStream createFile(boolean replace) throws IOException {
    if (ownerOnly && !parent().exists()) {
      parent().requireAllowed(name(), new FileNotFoundException(toString()));
      throw new FileNotFoundException("its folder was removed");
    }
    FsPermission mode = mode(FsPermission.getFileDefault());
    if (files instanceof RawLocalFileSystem local) {
      if (!ownerOnly) {
        parent().makeFolders();
      }
      return LocalDisk.create(local.pathToFile(path).toPath(), mode, replace);
    }
    return ownerOnly
        ? files.create(
            path,
            mode,
            replace,
            BUFFER_BYTES,
            files.getDefaultReplication(path),
            files.getDefaultBlockSize(path),
            null)
        : files.create(path, replace, BUFFER_BYTES);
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

  private void makeFolders() throws IOException {
    if (ownerOnly) {
      parent().makeFolders();
    }
    FsPermission mode = mode(FsPermission.getDirDefault());
    if (files instanceof RawLocalFileSystem local) {
      LocalDisk.makeFolders(local.pathToFile(path).toPath(), mode);
    } else if (!files.mkdirs(path, mode)) {
      throw new IOException("the file system refused");
    }
  }

  /** On a local disk, Hadoop's umask counts beside the process's only if someone has chosen it. */
  private FsPermission mode(FsPermission widest) {
    FsPermission umask = FsPermission.getUMask(files.getConf());
    boolean skipped =
        files instanceof RawLocalFileSystem && umask.toShort() == FsPermission.DEFAULT_UMASK;
    FsPermission mode = skipped ? widest : widest.applyUMask(umask);
    return ownerOnly ? mode.applyUMask(ALL_BUT_THE_OWNER) : mode;
  }

  private void requireAllowed(String name, IOException failure) {
    if (failure instanceof AccessControlException
        || (files instanceof RawLocalFileSystem local
            && LocalDisk.isForbidden(local.pathToFile(child(name)).toPath()))) {
      throw new BadInputException(
          "Access to %s is denied. Check its permissions. Imported traces, inputs and checkpoints are their owner's alone, so run the driver and the executors as that user, or share a batch's traces with chmod."
              .formatted(describe(name)),
          failure);
    }
  }

  /** HDFS has another exception for a file that is still being written. */
  private static boolean meansThatItExists(Throwable thrown) {
    return thrown instanceof FileAlreadyExistsException
        || thrown instanceof java.nio.file.FileAlreadyExistsException
        || (thrown instanceof RemoteException remote
            && remote.getClassName().endsWith(".AlreadyBeingCreatedException"));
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
            .formatted(file, verb, reason(thrown)),
        cause);
  }

  /** Some of Java's exceptions have only a path for their message. */
  private static String reason(Throwable thrown) {
    if (thrown instanceof FileSystemException bare && bare.getReason() == null) {
      return bare instanceof AccessDeniedException ? "permission is denied" : bare.toString();
    }
    return Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
  }
}
