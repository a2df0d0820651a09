package org.shardspark.internal.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The local disk with S3's rules: a file appears when it is closed, and neither that nor a rename
 * is exclusive. A test can put a rival's steps between any two requests of a run.
 */
public final class ObjectStore extends FilterFileSystem {
  public static final Configuration HADOOP = new Configuration();

  private static final ThreadLocal<Runnable> BEFORE_REQUEST =
      ThreadLocal.withInitial(() -> () -> {});

  static {
    HADOOP.set("fs.store.impl", ObjectStore.class.getName());
  }

  public ObjectStore() {
    super(
        new RawLocalFileSystem() {
          @Override
          public URI getUri() {
            return URI.create("store:///");
          }
        });
  }

  public static HadoopFolder at(java.nio.file.Path folder) {
    return HadoopFolder.at("store:" + folder, HADOOP);
  }

  /**
   * Runs {@code rival} just before a request of {@code run}. Returns whether there was that one.
   */
  public static boolean interrupt(Runnable run, int request, Runnable rival) {
    int[] made = {0};
    during(
        run,
        () -> {
          if (made[0]++ == request) {
            during(rival, () -> {});
          }
        });
    return made[0] > request;
  }

  /** No request of the run arrives from this one on. Returns whether there was that one. */
  public static boolean kill(Runnable run, int request) {
    final class Killed extends RuntimeException {
      private static final long serialVersionUID = 1;
    }
    int[] made = {0};
    try {
      during(
          run,
          () -> {
            if (made[0]++ >= request) {
              throw new Killed();
            }
          });
      return false;
    } catch (Killed e) {
      return true;
    }
  }

  private static void during(Runnable run, Runnable beforeRequest) {
    Runnable outer = BEFORE_REQUEST.get();
    BEFORE_REQUEST.set(beforeRequest);
    try {
      run.run();
    } finally {
      BEFORE_REQUEST.set(outer);
    }
  }

  @Override
  public FileStatus getFileStatus(Path file) throws IOException {
    request();
    return super.getFileStatus(file);
  }

  /** A listing is no snapshot: a file that goes during it may be missed. */
  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    request();
    FileStatus[] before = super.listStatus(folder);
    request();
    List<FileStatus> listed = new ArrayList<>(List.of(before));
    listed.removeIf(file -> Files.notExists(local(file.getPath())));
    return listed.toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    request();
    return super.open(file, bufferSize);
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    if (!overwrite && exists(file)) {
      throw new FileAlreadyExistsException(file.toString());
    }
    ByteArrayOutputStream upload =
        new ByteArrayOutputStream() {
          @Override
          public void close() throws IOException {
            request();
            Files.createDirectories(local(file.getParent()));
            Files.write(local(file), toByteArray());
          }
        };
    return new FSDataOutputStream(upload, null);
  }

  @Override
  public boolean mkdirs(Path folder, FsPermission permission) throws IOException {
    request();
    Files.createDirectories(local(folder));
    return true;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    if (exists(to)) {
      return false;
    }
    request();
    Files.move(local(from), local(to), StandardCopyOption.REPLACE_EXISTING);
    return true;
  }

  @Override
  public boolean delete(Path file, boolean recursive) throws IOException {
    request();
    return super.delete(file, recursive);
  }

  private static void request() {
    BEFORE_REQUEST.get().run();
  }

  private static java.nio.file.Path local(Path file) {
    return java.nio.file.Path.of(file.toUri().getPath());
  }
}
