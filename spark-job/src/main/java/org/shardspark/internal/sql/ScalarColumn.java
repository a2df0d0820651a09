package org.shardspark.internal.sql;

import static org.apache.spark.sql.functions.struct;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.FieldBytes;
import org.shardspark.internal.grumpkinjob.Cluster;
import org.shardspark.internal.grumpkinjob.JoinedFile;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.table.BadCell;
import org.shardspark.internal.table.Cells;
import org.shardspark.internal.table.Header;
import org.shardspark.internal.table.QueryFailure;
import org.shardspark.internal.work.Wire;

/** A DataFrame's column as a file of Grumpkin's scalars. Each sorted partition is a part of it. */
public final class ScalarColumn {
  /** Spark would retry what a task throws, so bad input travels as a result. */
  private record Part(String name, long count, @Nullable String refusal) {}

  private final Dataset<Row> keysAndCells;
  private final String column;
  private final List<String> order;

  public ScalarColumn(Dataset<Row> frame, String column, List<String> order) {
    if (order.isEmpty()) {
      throw new BadInputException(
          "A DataFrame's rows have no order of their own. Name the columns that order them.");
    }
    Dataset<Row> chosen =
        FrameSource.select(frame, Stream.concat(Stream.of(column), order.stream()).toList());
    Column[] keys =
        IntStream.rangeClosed(1, order.size()).mapToObj(FrameSource::at).toArray(Column[]::new);
    try {
      this.keysAndCells = chosen.orderBy(keys).select(struct(keys), FrameSource.at(0));
    } catch (Exception e) {
      // Scala throws AnalysisException without declaring it.
      throw new BadInputException(
          "Spark cannot sort by %s: %s".formatted(Header.list(order), Failure.sentence(e)), e);
    }
    this.column = column;
    this.order = List.copyOf(order);
  }

  /** Returns the number of scalars. */
  public long write(Cluster cluster, HadoopFolder out) {
    JoinedFile file = new JoinedFile(out);
    var hadoop = new SerializableConfiguration(cluster.spark().hadoopConfiguration());
    List<Part> parts = new ArrayList<>();
    file.make(
        folder -> {
          parts.addAll(writeParts(new Writer(column, order, folder, hadoop)));
          for (Part part : parts) {
            if (part.refusal() != null) {
              throw new BadInputException(part.refusal());
            }
          }
          return file.join(cluster, folder, parts.stream().map(Part::name).toList());
        });
    return parts.stream().mapToLong(Part::count).sum();
  }

  private List<Part> writeParts(Writer writer) {
    try {
      return keysAndCells.javaRDD().mapPartitions(writer).collect().stream()
          .map(text -> Wire.decode(text, Part.class))
          .toList();
    } catch (Exception e) {
      throw QueryFailure.of("Writing the column", e);
    }
  }

  private record Writer(
      String column, List<String> order, URI folder, SerializableConfiguration hadoop)
      implements FlatMapFunction<Iterator<Row>, String> {
    @Override
    public Iterator<String> call(Iterator<Row> rows) {
      return List.of(Wire.encode(write(rows))).iterator();
    }

    private Part write(Iterator<Row> rows) {
      String name = JoinedFile.nameFor(TaskContext.get());
      AtomicLong count = new AtomicLong();
      try {
        JoinedFile.part(folder, name, hadoop.value())
            .write(out -> count.set(copy(rows, Channels.newOutputStream(out))));
        return new Part(name, count.get(), null);
      } catch (BadInputException e) {
        return new Part(name, 0, e.getMessage());
      }
    }

    /** A sort keeps equal keys in one partition, so rows that tie are neighbours here. */
    private long copy(Iterator<Row> rows, OutputStream file) throws IOException {
      OutputStream out = new BufferedOutputStream(file);
      ByteBuffer bytes = ByteBuffer.allocate(Element.SCALAR.bytes());
      long count = 0;
      for (Row lastKey = null; rows.hasNext(); count++) {
        Row row = rows.next();
        Row key = row.getStruct(0);
        if (key.equals(lastKey)) {
          throw new BadInputException(
              "Two rows tie in the order, at %s. Order by columns that tell all rows apart."
                  .formatted(describe(key)));
        }
        FieldBytes.write(bytes, 0, scalar(key, row.get(1)));
        out.write(bytes.array());
        lastKey = key;
      }
      out.flush();
      return count;
    }

    private BigInteger scalar(Row key, @Nullable Object cell) {
      try {
        return Cells.element(Curve.SCALAR_MODULUS, cell);
      } catch (BadCell e) {
        throw new BadInputException(
            "The row with %s, column %s: %s"
                .formatted(describe(key), Header.quote(column), e.getMessage()),
            e);
      }
    }

    private String describe(Row key) {
      return Header.list(order) + " = " + Header.quote(key.mkString(", "));
    }
  }
}
