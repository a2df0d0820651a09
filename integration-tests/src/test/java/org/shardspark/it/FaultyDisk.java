package org.shardspark.it;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The local disk as {@code faulty:}, misbehaving at one file. Hadoop creates these by name. */
public abstract class FaultyDisk extends FilterFileSystem {
  private static final String TARGET = "test.faulty.target";

  /** Enters the job's {@link Trap} when half of the file is on the disk. */
  public static final class Stalling extends FaultyDisk {
    @Override
    void writeSecondHalf(OutputStream file, byte[] half) throws IOException {
      new Trap(java.nio.file.Path.of(getConf().get(Trap.FOLDER))).enter();
      file.write(half);
    }
  }

  /** Has room for half of the file. The error is the kernel's, as Hadoop wraps it. */
  public static final class Full extends FaultyDisk {
    @Override
    void writeSecondHalf(OutputStream file, byte[] half) throws IOException {
      try (OutputStream full = fs.append(new Path("/dev/full"))) {
        full.write(half);
      }
    }
  }

  /** Refuses a number of requests for any file, from the first that opens or creates this one. */
  public static final class Unreachable extends FaultyDisk {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();
    private static final AtomicInteger REFUSALS_LEFT = new AtomicInteger();

    /** For jobs in this JVM. */
    static void willRefuse(int requests) {
      BEGUN.set(false);
      REFUSALS_LEFT.set(requests);
    }

    static int refusalsLeft() {
      return REFUSALS_LEFT.get();
    }

    @Override
    void request(boolean opensTarget) throws IOException {
      BEGUN.compareAndSet(false, opensTarget);
      if (BEGUN.get() && REFUSALS_LEFT.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
        throw new ConnectException("Connection refused");
      }
    }
  }

  FaultyDisk() {
    super(
        new RawLocalFileSystem() {
          @Override
          public URI getUri() {
            return URI.create("faulty:///");
          }
        });
  }

  static String uri(java.nio.file.Path local) {
    return "faulty:" + local;
  }

  static List<String> options(Class<? extends FaultyDisk> fault, String fileName) {
    return List.of(
        "--conf=spark.hadoop.fs.faulty.impl=" + fault.getName(),
        "--conf=spark.hadoop.fs.faulty.impl.disable.cache=true",
        "--conf=spark.hadoop." + TARGET + "=" + fileName);
  }

  /** The options of a disk on which no file is struck. */
  static List<String> sound() {
    return options(Stalling.class, "");
  }

  void request(boolean opensTarget) throws IOException {}

  void writeSecondHalf(OutputStream file, byte[] half) throws IOException {
    file.write(half);
  }

  @Override
  public FileStatus getFileStatus(Path file) throws IOException {
    request(false);
    return super.getFileStatus(file);
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    request(isTarget(file));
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
    request(isTarget(file));
    FSDataOutputStream stream =
        super.create(file, permission, overwrite, bufferSize, replication, blockSize, progress);
    return isTarget(file) ? new FSDataOutputStream(inHalves(stream), null) : stream;
  }

  private boolean isTarget(Path file) {
    return file.getName().equals(getConf().get(TARGET));
  }

  private OutputStream inHalves(OutputStream file) {
    return new FilterOutputStream(file) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        file.write(bytes, offset, length / 2);
        file.flush();
        writeSecondHalf(file, Arrays.copyOfRange(bytes, offset + length / 2, offset + length));
      }
    };
  }
}
