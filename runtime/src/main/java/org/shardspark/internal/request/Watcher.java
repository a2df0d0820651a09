package org.shardspark.internal.request;

import java.util.function.Consumer;

/** Is told of a job's progress in whole lines, from more than one thread. */
public interface Watcher extends Consumer<String> {
  /** A shard of a program has been cut, and now waits for a slot. */
  default void shardBegun() {}

  /** After the shard's line. */
  default void shardDone() {}

  /** Once it is known how many shards there are. */
  default void counted(int shards) {}

  /** How far an execution without a proof has got. */
  default void ran(long cycles) {}
}
