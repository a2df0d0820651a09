package org.shardspark.internal.work;

import java.io.Serializable;

/**
 * An item of a request's {@link Graph}. It travels to the machine that runs it, and may be run more
 * than once, even at the same time. It holds no bulk data, and nor does its result, which returns as
 * JSON.
 */
public interface Work<R> extends Serializable {
  /** As the subject of a sentence, such as "Shard 3". */
  String name();

  Class<R> resultType();

  R run(Worker worker);
}
