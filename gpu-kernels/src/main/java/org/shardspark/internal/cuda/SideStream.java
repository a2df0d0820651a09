package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;

import java.util.function.Consumer;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import org.shardspark.internal.backend.device.Resource;

/**
 * A stream of the lowest priority, for a stretch of another's work. Its context must be current.
 */
final class SideStream implements Resource {
  private final CUstream main;
  private final CUstream side = new CUstream();
  private final CUevent event = new CUevent();

  SideStream(CUstream main) {
    this.main = main;
    Driver.check(cuStreamCreate(side, CUstream_flags.CU_STREAM_NON_BLOCKING), "Creating a stream");
    int result = cuEventCreate(event, CUevent_flags.CU_EVENT_DISABLE_TIMING);
    if (result != CUresult.CUDA_SUCCESS) {
      cuStreamDestroy(side);
      throw Driver.failure(result, "Creating an event");
    }
  }

  /** What is queued on either stream meanwhile follows all earlier work, and precedes all later. */
  void beside(Consumer<CUstream> enqueue) {
    order(main, side);
    try {
      enqueue.accept(side);
    } finally {
      order(side, main);
    }
  }

  @Override
  public void close() {
    cuEventDestroy(event);
    cuStreamDestroy(side);
  }

  private void order(CUstream earlier, CUstream later) {
    Driver.check(cuEventRecord(event, earlier), "Recording an event");
    Driver.check(cuStreamWaitEvent(later, event, 0), "Waiting for an event");
  }
}
