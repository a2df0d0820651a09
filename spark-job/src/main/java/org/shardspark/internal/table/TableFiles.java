package org.shardspark.internal.table;

import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.NaturalOrder;

/** A table in one file, or in a folder as Spark writes it. Each file is a part. */
public final class TableFiles {
  /** The driver reads so much in about the time that Spark takes to start. */
  private static final long MAX_LOCAL_BYTES = 64 << 20;

  private static final int MAX_DEPTH = 16;

  /** Beside these, a folder's files are too few or too many. */
  private static final Set<String> UNSETTLED = Set.of("_temporary", "_delta_log");

  private static final Comparator<HadoopFolder.Entry> BY_NAME =
      Comparator.comparing(HadoopFolder.Entry::name, NaturalOrder.OF_NAMES);

  /** {@code constants} are the columns that folders with names such as {@code shard=0} give it. */
  private record Member(URI uri, Map<String, String> constants) implements Serializable {
    Source.Part part(int index, Configuration hadoop, List<String> columns) {
      return new Source.Part(
          index,
          () -> ConstantRows.of(constants, columns, new TableFile(HadoopFolder.at(uri, hadoop))));
    }
  }

  private record Few(List<Member> members, Configuration hadoop) implements Source.Local {
    @Override
    public List<Part> parts(List<String> columns) {
      return IntStream.range(0, members.size())
          .mapToObj(index -> members.get(index).part(index, hadoop, columns))
          .toList();
    }
  }

  private record Many(List<Member> members, SerializableConfiguration hadoop)
      implements Source.Spread, Serializable {
    @Override
    public void requireColumns(List<String> columns) {
      new Few(members.subList(0, 1), hadoop.value()).requireColumns(columns);
    }

    @Override
    public JavaRDD<Part> parts(JavaSparkContext spark, List<String> columns) {
      return spark
          .parallelize(List.of(), members.size())
          .mapPartitionsWithIndex(
              (index, nothing) ->
                  List.of(members.get(index).part(index, hadoop.value(), columns)).iterator(),
              false);
    }
  }

  private final List<Member> members = new ArrayList<>();
  private long bytes;

  private TableFiles() {}

  /** Lists the files, and reads none. */
  public static Source at(String location, Configuration hadoop) {
    return at(HadoopFolder.at(location, hadoop), hadoop);
  }

  public static Source at(HadoopFolder place, Configuration hadoop) {
    return at(place, hadoop, MAX_LOCAL_BYTES);
  }

  public static Source at(HadoopFolder place, Configuration hadoop, long maxLocalBytes) {
    if (!place.exists()) {
      throw new BadInputException(
          place + " does not exist. Name a CSV or Parquet file, or a folder of them.");
    }
    TableFiles files = new TableFiles();
    if (place.isFile()) {
      files.addFile(place, Map.of(), new TableFile(place).size());
    } else {
      files.addFolder(place, Map.of(), 0);
    }
    if (files.members.isEmpty()) {
      throw new BadInputException(
          place + " is empty, or is a pipe. Name a CSV or Parquet file, or a folder of them.");
    }
    return files.bytes <= maxLocalBytes
        ? new Few(files.members, hadoop)
        : new Many(files.members, new SerializableConfiguration(hadoop));
  }

  private void addFolder(HadoopFolder folder, Map<String, String> constants, int depth) {
    for (HadoopFolder.Entry entry : folder.list().values().stream().sorted(BY_NAME).toList()) {
      String name = entry.name();
      String[] setting = name.split("=", 2);
      if (UNSETTLED.contains(name)) {
        throw new BadInputException(
            "%s has %s, so it is being written or is no plain folder of files. Read it as a DataFrame."
                .formatted(folder, name));
      } else if (name.startsWith(".") || (name.startsWith("_") && setting.length == 1)) {
        continue;
      }
      if (!entry.isFolder()) {
        addFile(folder.folder(name), constants, entry.bytes());
      } else if (setting.length == 2 && depth < MAX_DEPTH) {
        Map<String, String> more = new HashMap<>(constants);
        more.put(setting[0], setting[1]);
        addFolder(folder.folder(name), more, depth + 1);
      } else {
        throw new BadInputException(
            "%s is a folder within a table, and no partition such as shard=0. Move it away."
                .formatted(folder.describe(name)));
      }
    }
  }

  /** Some writers leave an empty file for an empty partition. */
  private void addFile(HadoopFolder file, Map<String, String> constants, long size) {
    if (size > 0) {
      members.add(new Member(file.uri(), constants));
      bytes += size;
    }
  }
}
