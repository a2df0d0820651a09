package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemHostUnregister;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import jcuda.driver.CUresult;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.HostBuffer;
import org.slf4j.LoggerFactory;

/**
 * Memory outside the JVM's limits, in huge pages where Linux has them. Closing it frees it at once,
 * and no view of it may be used after that.
 */
public final class HostPages implements HostBuffer {
  // Linux's constants.
  private static final int READ_AND_WRITE = 0x3;
  private static final int PRIVATE_AND_ANONYMOUS = 0x22;
  private static final int NO_FILE = -1;
  private static final long MAP_FAILED = -1;
  private static final int USE_HUGE_PAGES = 14;

  private final long address;
  private final ByteBuffer bytes;
  private @Nullable Context pinnedIn;
  private boolean closed;

  private HostPages(long address, int size) {
    this.address = address;
    this.bytes = new Pointer(address).getByteBuffer(0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Empty if the system gives none. */
  public static Optional<HostPages> map(int size) {
    try {
      long address =
          call("mmap", 0L, (long) size, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, NO_FILE, 0L);
      if (address == MAP_FAILED) {
        return Optional.empty();
      }
      long unused = call("madvise", address, (long) size, USE_HUGE_PAGES);
      return Optional.of(new HostPages(address, size));
    } catch (LinkageError e) {
      LoggerFactory.getLogger(HostPages.class).info("No pages can be mapped: {}", e.toString());
      return Optional.empty();
    }
  }

  /**
   * For copies to and from the card, or empty if the driver refuses. The driver clears its own
   * pinned memory under a lock that stops every proof, for 20 times as long as it takes to pin
   * these.
   */
  public static Optional<HostPages> pinned(Context context, int size) {
    context.enter();
    return map(size).filter(pages -> pages.pinOrClose(context));
  }

  @Override
  public ByteBuffer bytes() {
    return bytes;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      if (pinnedIn != null) {
        pinnedIn.enterIfAlive();
        cuMemHostUnregister(start());
      }
      long unused = call("munmap", address, (long) bytes.capacity());
    }
  }

  private boolean pinOrClose(Context context) {
    new Pointer(address).clear(bytes.capacity());
    if (cuMemHostRegister(start(), bytes.capacity(), 0) != CUresult.CUDA_SUCCESS) {
      close();
      return false;
    }
    pinnedIn = context;
    return true;
  }

  /** JCuda registers a direct buffer, but refuses a bare address. */
  private jcuda.Pointer start() {
    return jcuda.Pointer.to(bytes);
  }

  private static long call(String function, Object... arguments) {
    return NativeCalls.find("c", function).invokeLong(arguments);
  }
}
