package org.shardspark.internal.testing;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.trace.HostColumn;
import org.shardspark.internal.trace.Stacked;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** A witness that shows nothing but its shape until it is on a device. */
public record DeviceOnly(Witness hidden) implements Witness {
  private record Shape(String chip, int height, int width) implements TableShape {}

  @Override
  public List<Integer> publicValues() {
    return hidden.publicValues();
  }

  @Override
  public List<? extends TableShape> tables() {
    return hidden.tables().stream().map(t -> new Shape(t.chip(), t.height(), t.width())).toList();
  }

  @Override
  public Stacked stack(Device device, int logHeight, int logLanes) {
    return hidden.stack(device, logHeight, logLanes);
  }

  @Override
  public long stagingBytes() {
    return hidden.stagingBytes();
  }

  @Override
  public Optional<List<List<HostColumn>>> hostColumns() {
    return Optional.empty();
  }
}
