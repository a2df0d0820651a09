package org.shardspark.internal.trace;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.device.Matrix;

/**
 * What a shard's proof or check is made from. Its cells need not exist before it has put them on a
 * device. Several threads may use it at once.
 */
public interface Witness {
  /** What a device does to fill a matrix, with one operation for each kind of witness. */
  interface Device {
    /** As {@link Witness#stack}. */
    Matrix unpack(PackedTrace trace, int logHeight, int logLanes);

    /** The same, with zeros in the derived tables. */
    Matrix fill(RecordedWitness witness, int logHeight, int logLanes);

    Derivations derivations();
  }

  /** Those that only a device can work out are 0 here. {@link Stacked} has them all. */
  List<Integer> publicValues();

  List<? extends TableShape> tables();

  /**
   * The tables' columns end to end, then zeros, cut into the fewest columns of 2^logHeight. A
   * column that is shorter than 2^logLanes is spread evenly over that many cells, with zeros
   * between.
   */
  Stacked stack(Device device, int logHeight, int logLanes);

  /** What {@link #stack} takes of the device beside its result, until it returns. */
  long stagingBytes();

  /** For each table its columns, if the host has their cells without a device. */
  Optional<List<List<HostColumn>>> hostColumns();
}
