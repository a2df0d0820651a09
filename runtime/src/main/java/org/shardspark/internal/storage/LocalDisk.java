package org.shardspark.internal.storage;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.shardspark.internal.failure.BadInputException;

/**
 * What Hadoop's local file system does otherwise than the kernel. It looks before it creates,
 * renames over a file, sets a mode after creation and against the umask, and drops {@code link/..}.
 */
final class LocalDisk {
  private LocalDisk() {}

  /** Hadoop's own lookup logs a user in, which fails for one that has no name. */
  static RawLocalFileSystem fileSystem(Configuration hadoop) throws IOException {
    RawLocalFileSystem local = new RawLocalFileSystem();
    local.initialize(URI.create("file:///"), hadoop);
    return local;
  }

  /** A path with no {@code ..} that names the same file. Links after the last one are kept. */
  static String withoutParentSteps(String location) {
    int last = ("/" + location + "/").lastIndexOf("/../");
    if (last < 0) {
      return location;
    }
    Path steps = Path.of(location.substring(0, last + 2));
    try {
      return steps.toRealPath() + location.substring(last + 2);
    } catch (IOException e) {
      throw new BadInputException(
          "%s leads through %s, which is missing or no folder that may be entered. Check the path."
              .formatted(location, steps.getParent()),
          e);
    }
  }

  /** The kernel takes the umask from {@code mode}. */
  static OutputStream create(Path file, FsPermission mode, boolean replace) throws IOException {
    Set<StandardOpenOption> options =
        replace
            ? Set.of(
                StandardOpenOption.WRITE,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING)
            : Set.of(StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW);
    return Channels.newOutputStream(Files.newByteChannel(file, options, attribute(mode)));
  }

  static void makeFolders(Path folder, FsPermission mode) throws IOException {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder, attribute(mode));
      }
    } catch (FileAlreadyExistsException e) {
      throw new NotDirectoryException(e.getFile());
    }
  }

  /** A hard link never replaces a file. Where there are none, the caller keeps rivals away. */
  static void move(Path from, Path to) throws IOException {
    try {
      Files.createLink(to, from);
      Files.deleteIfExists(from);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException noHardLinks) {
      Files.move(from, to);
    }
  }

  /** Java's streams report a file that may not be read as one that is missing. */
  static boolean isForbidden(Path file) {
    try {
      file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
      return false;
    } catch (IOException e) {
      return e instanceof AccessDeniedException;
    }
  }

  /** Of the disk on which the file is, or would be. It is 0 if the disk does not say. */
  static long totalBytes(File file) {
    return nearestExisting(file).getTotalSpace();
  }

  static long freeBytes(File file) {
    return nearestExisting(file).getUsableSpace();
  }

  private static File nearestExisting(File file) {
    File parent = file.getParentFile();
    return file.exists() || parent == null ? file : nearestExisting(parent);
  }

  private static FileAttribute<Set<PosixFilePermission>> attribute(FsPermission mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode.toString()));
  }
}
