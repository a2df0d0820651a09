package org.shardspark.internal.importer;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;

/**
 * What is read of one table, as the executors know it.
 *
 * @param subject names it in messages
 * @param chip empty for the public values
 * @param columns the first {@code mainWidth} are main columns, and the rest preprocessed
 * @param maxRows in one shard
 */
record Input(
    String subject,
    String chip,
    List<String> columns,
    int mainWidth,
    List<String> order,
    @Nullable String shardColumn,
    Field field,
    int maxRows)
    implements Serializable {
  boolean isPublicValues() {
    return chip.isEmpty();
  }

  /** A row without columns to order it has one key, its place in the source. */
  int keyCount() {
    return Math.max(1, order.size());
  }

  /** The columns of the order, that of the shard if there is one, and then its own. */
  List<String> wanted() {
    List<String> wanted = new ArrayList<>(order);
    if (shardColumn != null) {
      wanted.add(shardColumn);
    }
    wanted.addAll(columns);
    return wanted;
  }

  /** The same table without some of its main columns. */
  Input without(List<String> mainColumns) {
    List<String> rest = columns.stream().filter(name -> !mainColumns.contains(name)).toList();
    return new Input(
        subject, chip, rest, mainWidth - mainColumns.size(), order, shardColumn, field, maxRows);
  }

  /** Such as "block = 3, id = 17", for the first keys. */
  String describeKeys(int count, IntToLongFunction key) {
    StringJoiner text = new StringJoiner(", ");
    for (int i = 0; i < count; i++) {
      text.add(order.get(i) + " = " + key.applyAsLong(i));
    }
    return text.toString();
  }

  /** Names this table in what the work finds wrong with it. */
  <T> T blaming(Supplier<T> work) {
    try {
      return work.get();
    } catch (BadInputException e) {
      throw new BadInputException(subject + ": " + e.getMessage(), e);
    }
  }
}
