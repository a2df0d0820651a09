package org.shardspark.internal.work;

/** Work that several executors do together if shards are split. The first member has the result. */
public interface SplitWork<R> extends Work<R> {
  /** The part of every other member. */
  void help(Worker worker);
}
