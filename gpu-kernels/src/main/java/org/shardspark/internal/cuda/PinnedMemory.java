package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Bits;

/** Host memory that the card reads and writes directly. Allocating it takes about 0.2 ms a MiB. */
public final class PinnedMemory implements HostBuffer {
  private final Context context;
  private final Address start = new Address();
  private final ByteBuffer bytes;
  private boolean closed;

  public PinnedMemory(Context context, int size) {
    this.context = context;
    context.enter();
    int result = cuMemHostAlloc(start, size, JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP);
    if (result != CUresult.CUDA_SUCCESS) {
      throw failure(result, size);
    }
    this.bytes = start.getByteBuffer(0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The same for host and device. */
  public long address() {
    return start.value();
  }

  @Override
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

  /**
   * The driver has one code for a full host and a full card, but no room on the card helps here.
   */
  private static DeviceException failure(int result, int size) {
    DeviceException failure =
        Driver.failure(
            result, "Pinning %d MiB of host memory".formatted(Bits.shiftCeiling(size, 20)));
    return failure.deviceLost()
        ? failure
        : new DeviceException(
            failure.getMessage()
                + " Give the executor more memory beside its heap (spark.executor.memoryOverhead, and ulimit -l), or lower spark.shardspark.tasksPerGpu.",
            false,
            null);
  }
}
