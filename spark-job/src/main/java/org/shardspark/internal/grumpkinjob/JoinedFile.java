package org.shardspark.internal.grumpkinjob;

import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.storage.HadoopFile;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * Makes a file that appears whole or not at all. Each attempt at a task writes a part of its own
 * into a hidden folder, one more task joins the parts, and the driver renames the result.
 */
public final class JoinedFile {
  private static final int COPY_BYTES = 1 << 20;

  private record Join(URI folder, List<String> parts) implements Cluster.Work {
    @Override
    public String run(Range range, CurveTask task, Configuration hadoop) {
      String name = nameFor(task.context());
      HadoopFile whole = part(folder, name, hadoop);
      ByteBuffer buffer = ByteBuffer.allocateDirect(COPY_BYTES);
      whole.write(
          out -> {
            for (String part : parts) {
              HadoopFile.Transfer<ReadableByteChannel> copy =
                  in -> {
                    while (in.read(buffer.clear()) >= 0) {
                      whole.append(out, buffer.flip());
                    }
                  };
              task.step("join", () -> part(folder, part, hadoop).read(0, copy));
            }
          });
      return name;
    }
  }

  private final HadoopFolder out;

  /** Checks the file's place, so that a mistake costs no cluster, and clears it of killed jobs. */
  public JoinedFile(HadoopFolder out) {
    if (out.parent().isFile()) {
      throw new BadInputException(
          "%s cannot be written, because %s is a file. Name another place."
              .formatted(out, out.parent()));
    }
    PartsFolder.clearAbandoned(out.parent());
    new HadoopFile(out).requireAbsent();
    this.out = out;
  }

  public static String nameFor(TaskContext task) {
    return "part-" + task.taskAttemptId();
  }

  public static HadoopFile part(URI folder, String name, Configuration hadoop) {
    return new HadoopFile(HadoopFolder.at(folder, hadoop).folder(name));
  }

  /** {@code whole} writes parts into the folder that it is given, and names the one to publish. */
  public void make(Function<URI, String> whole) {
    try (PartsFolder parts = new PartsFolder(out)) {
      String part;
      try {
        part = whole.apply(parts.folder().uri());
      } catch (SystemException | BadInputException | UncheckedIOException e) {
        // A job that was first has taken this one's parts away.
        new HadoopFile(out).requireAbsent();
        throw e;
      }
      parts.publish(part);
      parts.clearRivals();
    }
  }

  /** Returns the name of the part that has them all. */
  public String join(Cluster cluster, URI folder, List<String> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Cluster.Stage stage = Cluster.Stage.anywhere("Joining " + out, parts.size(), 1, true);
    return cluster.run(stage, String.class, new Join(folder, parts)).get(0).value();
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
