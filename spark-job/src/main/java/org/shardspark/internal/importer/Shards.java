package org.shardspark.internal.importer;

import java.io.Serializable;
import java.util.SortedMap;

/** The shards that have rows, wherever they were put together. */
interface Shards {
  interface Step<T> extends Serializable {
    T apply(ShardTables.Sorted tables);
  }

  /** By shard. Results are small, and JSON can carry them. */
  <T> SortedMap<Integer, T> map(String description, Step<T> step, Class<T> result);
}
