package org.shardspark.internal.work;

import java.io.Serializable;
import java.util.Optional;

/**
 * An item of a request's {@link Graph}. It travels to the machine that runs it, and may be run more
 * than once, even at the same time. It holds no bulk data, and nor does its result, which returns
 * as JSON.
 */
public interface Work<R> extends Serializable {
  /** As the subject of a sentence, such as "Shard 3". */
  String name();

  Class<R> resultType();

  /** It had best run where the last item with this name did, since that has left something warm. */
  default Optional<String> affinity() {
    return Optional.empty();
  }

  R run(Worker worker);
}
