package org.shardspark.internal.service.state;

import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardspark.internal.storage.HadoopFolder;

/**
 * The requests that have ended, and their proofs. They are spread over 256 folders, since HDFS
 * limits the files of one. Only pruning and the list of the latest read more than one request.
 */
public record Archive(HadoopFolder root) {
  public Optional<Standing> find(String name) {
    return shelf(name).read(name);
  }

  /** Comes before {@link #add}. */
  public void addProof(String name, InputStream proof) {
    folder(name).make();
    folder(name).write(proofFile(name), proof);
  }

  public void add(Standing ended) {
    String name = ended.order().name();
    folder(name).make();
    if (ended.state() != State.PROVED) {
      folder(name).delete(proofFile(name));
    }
    shelf(name).write(name, ended);
  }

  public HadoopFolder proof(String name) {
    return folder(name).folder(proofFile(name));
  }

  /** The last to have ended comes first. */
  public List<Standing> latest(int count) {
    List<Map.Entry<String, Instant>> newest = List.of();
    // Only one folder's names are in memory at a time.
    for (String prefix : root.list().keySet()) {
      Map<String, Instant> names = StateFolder.requests(root.folder(prefix)).names();
      newest =
          Stream.concat(newest.stream(), names.entrySet().stream())
              .sorted(Map.Entry.<String, Instant>comparingByValue().reversed())
              .limit(count)
              .toList();
    }
    return newest.stream().flatMap(entry -> find(entry.getKey()).stream()).toList();
  }

  public void removeEndedBefore(Instant limit) {
    for (String prefix : root.list().keySet()) {
      Shelf<Standing> shelf = StateFolder.requests(root.folder(prefix));
      shelf
          .names()
          .forEach(
              (name, ended) -> {
                if (ended.isBefore(limit)) {
                  shelf.folder().delete(proofFile(name));
                  shelf.delete(name);
                }
              });
    }
  }

  private Shelf<Standing> shelf(String name) {
    return StateFolder.requests(folder(name));
  }

  private HadoopFolder folder(String name) {
    return root.folder(name.substring(0, 2));
  }

  private static String proofFile(String name) {
    return name + ".bin";
  }
}
