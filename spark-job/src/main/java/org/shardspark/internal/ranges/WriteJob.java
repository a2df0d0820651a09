package org.shardspark.internal.ranges;

import java.io.Serializable;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.executor.CurveTask;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.storage.HadoopFile;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * Makes a file that appears whole or not at all. Each attempt at a range writes a part of its own
 * into a hidden folder, one more task joins the parts, and the driver renames the result.
 */
public final class WriteJob {
  private static final int COPY_BYTES = 1 << 20;

  /** Gives a task what fills its pieces, which have {@code longest} elements at most. */
  interface Contents extends Serializable {
    Filler open(CurveTask task, Configuration hadoop, long longest);
  }

  interface Filler {
    void fill(long first, Memory to);
  }

  /**
   * What is written.
   *
   * @param inputs what it is made from
   * @param fanIn the elements that are read for each that is written, and at least 1
   */
  record Output(Element element, long count, List<ElementFile> inputs, int fanIn, Contents contents)
      implements Serializable {}

  private record Parts(URI folder, Output output) implements Cluster.Work {
    @Override
    public String run(Range range, CurveTask task, Configuration hadoop) {
      Element element = output.element();
      long longest = Math.min(range.count(), task.pieceLength() / output.fanIn());
      Filler filler = output.contents().open(task, hadoop, longest);
      Memory.Host buffer = task.host(element, longest);
      HadoopFile part = file(folder, nameFor(task), hadoop);
      part.write(
          out -> {
            for (Range piece : range.pieces(longest)) {
              Memory.Host memory = buffer.slice(0, piece.count() * element.bytes());
              filler.fill(piece.first(), memory);
              task.step("write", () -> part.append(out, memory.view()));
            }
          });
      return nameFor(task);
    }
  }

  private record Join(URI folder, List<String> parts) implements Cluster.Work {
    @Override
    public String run(Range range, CurveTask task, Configuration hadoop) {
      HadoopFile whole = file(folder, nameFor(task), hadoop);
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
              task.step("join", () -> file(folder, part, hadoop).read(0, copy));
            }
          });
      return nameFor(task);
    }
  }

  private final HadoopFolder out;
  private final Output output;

  /** Checks the file's place, so that a mistake costs no cluster. Writes nothing. */
  WriteJob(HadoopFolder out, Output output) {
    if (out.parent().isFile()) {
      throw new BadInputException(
          "%s cannot be written, because %s is a file. Name another place."
              .formatted(out, out.parent()));
    }
    new HadoopFile(out).requireAbsent();
    this.out = out;
    this.output = output;
  }

  /** The elements that it writes. */
  public long count() {
    return output.count();
  }

  public void run(Cluster cluster) {
    String hidden = ".shardspark-" + UUID.randomUUID();
    HadoopFolder folder = out.parent().folder(hidden);
    try {
      int parts = cluster.parts(count() * output.fanIn(), count());
      List<String> files = write(cluster, "Writing ", parts, new Parts(folder.uri(), output));
      if (parts > 1) {
        files = write(cluster, "Joining ", 1, new Join(folder.uri(), files));
      }
      output.inputs().forEach(cluster::requireUnchanged);
      new HadoopFile(folder.folder(files.get(0))).moveTo(new HadoopFile(out));
    } finally {
      out.parent().delete(hidden);
    }
  }

  private List<String> write(Cluster cluster, String verb, int parts, Cluster.Work work) {
    Cluster.Stage stage = Cluster.Stage.anywhere(verb + out, count(), parts, true);
    return cluster.run(stage, String.class, work).stream().map(Cluster.Result::value).toList();
  }

  private static String nameFor(CurveTask task) {
    return "part-" + task.context().taskAttemptId();
  }

  private static HadoopFile file(URI folder, String name, Configuration hadoop) {
    return new HadoopFile(HadoopFolder.at(folder, hadoop).folder(name));
  }
}
