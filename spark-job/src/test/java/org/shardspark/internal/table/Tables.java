package org.shardspark.internal.table;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads whole tables. */
final class Tables {
  private static final Configuration HADOOP = new Configuration(false);

  private Tables() {}

  static List<List<Long>> read(Path path, String... columns) {
    return read(TableFiles.at(path.toString(), HADOOP), columns);
  }

  static List<List<Long>> read(Source source, String... columns) {
    List<List<Long>> all = new ArrayList<>();
    for (Source.Part part : ((Source.Local) source).parts(List.of(columns))) {
      try (Rows rows = part.rows().get()) {
        while (rows.next()) {
          all.add(IntStream.range(0, columns.length).mapToObj(rows::cell).toList());
        }
      }
    }
    return all;
  }
}
