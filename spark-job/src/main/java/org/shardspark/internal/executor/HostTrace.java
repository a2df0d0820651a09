package org.shardspark.internal.executor;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Resource;

/** A trace in the host memory of a back end, until it is closed. */
final class HostTrace implements Resource {
  private final Backend backend;
  private @Nullable HostBuffer buffer;

  HostTrace(Backend backend) {
    this.backend = backend;
  }

  /** For the one call that {@link Batch} makes when it knows the size. */
  ByteBuffer allocate(int bytes) {
    buffer = backend.allocateHost(bytes);
    return buffer.bytes();
  }

  @Override
  public void close() {
    if (buffer != null) {
      buffer.close();
    }
  }
}
