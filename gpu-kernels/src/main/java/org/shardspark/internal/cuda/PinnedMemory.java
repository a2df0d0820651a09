package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.driver.JCudaDriver;
import org.shardspark.internal.backend.Resource;

/** Host memory that the card reads and writes directly. Allocating it takes about 0.2 ms a MiB. */
public final class PinnedMemory implements Resource {
  private final Context context;
  private final Address start = new Address();
  private final ByteBuffer bytes;
  private boolean closed;

  public PinnedMemory(Context context, int size) {
    this.context = context;
    context.enter();
    Driver.check(
        cuMemHostAlloc(start, size, JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP),
        "Pinning " + (size >> 20) + " MiB of host memory");
    this.bytes = start.getByteBuffer(0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The same for host and device. */
  public long address() {
    return start.value();
  }

  public ByteBuffer bytes() {
    return bytes;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      context.enterIfAlive();
      cuMemFreeHost(start);
    }
  }
}
