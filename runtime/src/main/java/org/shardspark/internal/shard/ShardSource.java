package org.shardspark.internal.shard;

import java.io.Serializable;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.shardspark.internal.device.HostTrace;
import org.shardspark.internal.folder.Setup;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.SetupDigests;
import org.shardspark.internal.trace.Witness;
import org.shardspark.internal.trace.WitnessSource;
import org.shardspark.internal.work.Worker;

/** Where one shard's witness comes from. */
public interface ShardSource extends Serializable {
  SetupDigests setup();

  /** The folder that holds the files of {@link #setup}. */
  FolderReader files(Configuration hadoop);

  /** The witness, if its header can be read without building it. */
  Optional<WitnessSource> stored(Worker worker, Setup setup);

  /** Reads or builds the witness, in steps of the worker's. It lasts as long as {@code memory}. */
  Witness load(Worker worker, Supplier<Setup> setup, HostTrace memory);
}
