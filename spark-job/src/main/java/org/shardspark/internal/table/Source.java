package org.shardspark.internal.table;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** A table of a user's. What is wrong with it is a {@code BadInputException}. */
public sealed interface Source {
  /** Consecutive rows, which are opened once, where the part was made. */
  record Part(int index, Supplier<Rows> rows) {}

  /** Whether its rows follow each other in an order that users can know. */
  default boolean hasOrder() {
    return true;
  }

  /** Reads no more than one header. Throws {@link MissingColumnsException} if that lacks any. */
  void requireColumns(List<String> columns);

  /** One that the driver reads. */
  non-sealed interface Local extends Source {
    List<Part> parts(List<String> columns);

    @Override
    default void requireColumns(List<String> columns) {
      parts(columns).get(0).rows().get().close();
    }
  }

  /** One that the executors read. */
  non-sealed interface Spread extends Source {
    JavaRDD<Part> parts(JavaSparkContext spark, List<String> columns);
  }
}
