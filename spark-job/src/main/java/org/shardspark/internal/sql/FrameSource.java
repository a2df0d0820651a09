package org.shardspark.internal.sql;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.table.Cells;
import org.shardspark.internal.table.Header;
import org.shardspark.internal.table.QueryFailure;
import org.shardspark.internal.table.Rows;
import org.shardspark.internal.table.Source;

/** A DataFrame as a table. Each partition is a part. */
public final class FrameSource implements Source.Spread {
  private final Dataset<Row> frame;

  private FrameSource(Dataset<Row> frame) {
    this.frame = frame;
  }

  public static Source of(Dataset<Row> frame) {
    return new FrameSource(frame);
  }

  @Override
  public boolean hasOrder() {
    return false;
  }

  @Override
  public void requireColumns(List<String> columns) {
    Dataset<Row> unused = select(frame, columns);
  }

  @Override
  public JavaRDD<Part> parts(JavaSparkContext spark, List<String> wanted) {
    return compute(select(frame, wanted))
        .mapPartitionsWithIndex(
            (index, rows) -> List.of(new Part(index, () -> new Cursor(rows))).iterator(), false);
  }

  /**
   * The wanted columns, each {@link #at} its place. They go by their places, so that Spark reads no
   * dot, backtick or case into their names.
   */
  static Dataset<Row> select(Dataset<Row> frame, List<String> wanted) {
    if (frame.isStreaming()) {
      throw new BadInputException("The DataFrame is a stream. Import each of its batches.");
    }
    List<String> names = List.of(frame.columns());
    int[] positions = new Header(names, wanted).positions("The DataFrame");
    Column[] chosen = Arrays.stream(positions).mapToObj(FrameSource::at).toArray(Column[]::new);
    return frame.toDF(places(names.size())).select(chosen).toDF(places(chosen.length));
  }

  static Column at(int place) {
    return new Column("c" + place);
  }

  private static String[] places(int count) {
    return IntStream.range(0, count).mapToObj(i -> "c" + i).toArray(String[]::new);
  }

  /** An adaptive query runs its shuffles now, and throws what Scala does not declare. */
  private static JavaRDD<Row> compute(Dataset<Row> rows) {
    try {
      return rows.javaRDD();
    } catch (Exception e) {
      throw QueryFailure.of("The DataFrame's query", e);
    }
  }

  private static final class Cursor implements Rows {
    private final Iterator<Row> rows;
    private Row row = RowFactory.create();

    Cursor(Iterator<Row> rows) {
      this.rows = rows;
    }

    @Override
    public boolean next() {
      boolean more = rows.hasNext();
      if (more) {
        row = rows.next();
      }
      return more;
    }

    @Override
    public long cell(int column) {
      return Cells.of(row.get(column));
    }

    @Override
    public Optional<String> place() {
      return Optional.empty();
    }
  }
}
