package org.shardspark.internal.sweep;

import java.util.List;
import java.util.function.BiFunction;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.work.Scheduler;

/** One kind of thing that an inbox may hold. */
public interface Items {
  /** Runs a request on the cluster, which starts for the first. */
  interface Prover {
    Manifest prove(BiFunction<Scheduler, Watcher, Manifest> request);
  }

  /** In the order in which they are taken. */
  List<HadoopFolder.Entry> list();

  /** Proves it if that is needed. Several threads may take one each. */
  Verdict take(HadoopFolder.Entry entry, Prover prover);
}
