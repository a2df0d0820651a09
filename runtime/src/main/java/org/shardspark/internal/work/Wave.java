package org.shardspark.internal.work;

import java.io.Serializable;

/** Items of one kind that are ready at the same time. They start in the order of their indices. */
public record Wave<R>(String title, int size, Items<R> items) {
  /** Makes each item where it is needed, so that a task does not carry all the others. */
  public interface Items<R> extends Serializable {
    Work<R> get(int index);
  }
}
