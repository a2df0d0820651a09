package org.shardspark.internal.grumpkinjob;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Memory;
import org.shardspark.internal.storage.HadoopFile;
import org.shardspark.internal.storage.HadoopFolder;

/** Makes a file of elements, of which each task computes a range. */
public final class WriteJob {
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
      String name = JoinedFile.nameFor(task.context());
      HadoopFile part = JoinedFile.part(folder, name, hadoop);
      part.write(
          out -> {
            for (Range piece : range.pieces(longest)) {
              Memory.Host memory = buffer.slice(0, piece.count() * element.bytes());
              filler.fill(piece.first(), memory);
              task.step("write", () -> part.append(out, memory.view()));
            }
          });
      return name;
    }
  }

  private final JoinedFile file;
  private final Output output;

  WriteJob(HadoopFolder out, Output output) {
    this.file = new JoinedFile(out);
    this.output = output;
  }

  /** The elements that it writes. */
  public long count() {
    return output.count();
  }

  public void run(Cluster cluster) {
    file.make(folder -> writeWhole(cluster, folder));
  }

  private String writeWhole(Cluster cluster, URI folder) {
    int ranges = cluster.parts(count() * output.fanIn(), count());
    Cluster.Stage stage = Cluster.Stage.anywhere("Writing " + file, count(), ranges, true);
    List<Cluster.Result<String>> parts =
        cluster.run(stage, String.class, new Parts(folder, output));
    String whole = file.join(cluster, folder, parts.stream().map(Cluster.Result::value).toList());
    output.inputs().forEach(cluster::requireUnchanged);
    return whole;
  }
}
