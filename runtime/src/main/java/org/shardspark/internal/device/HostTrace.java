package org.shardspark.internal.device;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.trace.WitnessSource;

/** A witness in the host memory of a back end, until it is closed. */
public final class HostTrace implements Resource {
  /** Above any real shard, so that a file that is no shard cannot claim more. */
  private static final int MAX_RESERVED_BYTES = 1 << 30;

  private final Backend backend;
  private final boolean reserves;
  private @Nullable HostBuffer buffer;
  private @Nullable HostBuffer scratch;

  public HostTrace(Backend backend, boolean reserves) {
    this.backend = backend;
    this.reserves = reserves;
  }

  /**
   * For the one call that {@link WitnessSource} makes when it knows the size. It takes back the
   * last buffer. Pinning a new buffer stops all the card's proofs for a third of a second, so on a
   * card it has room for the largest witness of its request, and every later one can reuse it.
   */
  public IntFunction<ByteBuffer> reserving(long largestBytes) {
    int reserved = reserves ? (int) Math.min(largestBytes, MAX_RESERVED_BYTES) : 0;
    return bytes -> {
      dropBuffer();
      buffer = backend.allocateHost(Math.max(bytes, reserved));
      return buffer.bytes();
    };
  }

  /** For one call, which is for what the witness is made from. See {@link #dropScratch}. */
  public ByteBuffer scratch(int bytes) {
    scratch = backend.allocateScratch(bytes);
    return scratch.bytes();
  }

  /** Nothing may read the scratch buffer after this. */
  public void dropScratch() {
    if (scratch != null) {
      scratch.close();
      scratch = null;
    }
  }

  @Override
  public void close() {
    dropScratch();
    dropBuffer();
  }

  private void dropBuffer() {
    if (buffer != null) {
      buffer.close();
      buffer = null;
    }
  }
}
