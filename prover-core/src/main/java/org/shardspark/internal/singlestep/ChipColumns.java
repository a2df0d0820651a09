package org.shardspark.internal.singlestep;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.rows.StackedColumn;
import org.shardspark.internal.prover.Sizes;
import org.shardspark.internal.trace.HostColumn;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Stacked;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** One chip's columns in a shard, numbered as in {@link Chip}. */
public final class ChipColumns {
  /** The columns lie end to end, so this only rounds up their sum. */
  private static final int LOG_STACKED = 10;

  private ChipColumns() {}

  /** None if the shard leaves the chip out. */
  public static List<HostColumn> onHost(PackedTrace shard, PackedTrace preprocessed, String chip) {
    return join(select(shard, shard.columns(), chip), preprocessed, chip);
  }

  /**
   * Lends the same to {@code reader}, with the public values. A witness whose cells the host lacks
   * stays on the device meanwhile, in a workspace for which no other waits.
   */
  public static <T> T lend(
      Backend backend,
      Witness shard,
      PackedTrace preprocessed,
      Chip chip,
      BiFunction<List<HostColumn>, List<Integer>, T> reader) {
    Function<List<List<HostColumn>>, List<HostColumn>> own =
        all -> join(select(shard, all, chip.name()), preprocessed, chip.name());
    Optional<List<List<HostColumn>>> onHost = shard.hostColumns();
    if (onHost.isPresent()) {
      return reader.apply(own.apply(onHost.get()), shard.publicValues());
    }
    long cells = shard.tables().stream().mapToLong(TableShape::cells).sum();
    long bytes =
        Sizes.SMALL_BUFFERS + shard.stagingBytes() + Sizes.CELL * (cells + (1 << LOG_STACKED));
    try (Workspace workspace = backend.openResident(chip.air().field(), bytes)) {
      Stacked stacked = shard.stack(workspace.rows(), LOG_STACKED, 0);
      return reader.apply(
          own.apply(StackedColumn.readable(shard, workspace.rows(), stacked.matrix(), 0)),
          stacked.publicValues());
    }
  }

  private static List<HostColumn> join(
      List<HostColumn> main, PackedTrace preprocessed, String chip) {
    List<HostColumn> columns = new ArrayList<>(main);
    if (!main.isEmpty()) {
      columns.addAll(select(preprocessed, preprocessed.columns(), chip));
    }
    return columns;
  }

  private static List<HostColumn> select(
      Witness witness, List<? extends List<? extends HostColumn>> all, String chip) {
    int index = witness.tables().stream().map(TableShape::chip).toList().indexOf(chip);
    return index < 0 ? List.of() : List.copyOf(all.get(index));
  }
}
