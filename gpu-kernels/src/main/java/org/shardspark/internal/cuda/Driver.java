package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDriverGetVersion;
import static jcuda.driver.JCudaDriver.cuInit;

import java.util.Set;
import jcuda.driver.CUresult;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.DeviceException;

/** NVIDIA's driver, through JCuda. Nothing native is loaded before {@link #initialise}. */
public final class Driver {
  /** After these, every call in the process fails. */
  private static final Set<Integer> STICKY =
      Set.of(
          CUresult.CUDA_ERROR_ECC_UNCORRECTABLE,
          CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,
          CUresult.CUDA_ERROR_LAUNCH_TIMEOUT,
          CUresult.CUDA_ERROR_ASSERT,
          CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR,
          CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION,
          CUresult.CUDA_ERROR_MISALIGNED_ADDRESS,
          CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE,
          CUresult.CUDA_ERROR_INVALID_PC,
          CUresult.CUDA_ERROR_LAUNCH_FAILED,
          CUresult.CUDA_ERROR_UNKNOWN);

  private static boolean initialised;
  private static @Nullable String linkFailure;

  private Driver() {}

  /** Throws {@link DeviceException} with a sentence that says what this machine lacks. */
  public static synchronized void initialise() {
    if (initialised) {
      return;
    }
    if (linkFailure == null) {
      try {
        check(cuInit(0), "Starting CUDA");
        initialised = true;
        return;
      } catch (LinkageError e) {
        // A second attempt would only say that JCuda's class is unusable.
        linkFailure = String.valueOf(e.getMessage());
      }
    }

    throw new DeviceException(
        linkFailure.contains("libcuda.so")
            ? "NVIDIA's driver (libcuda.so.1) is not installed. Install version 525 or later, and let containers see it."
            : "JCuda's native library, which is for Linux on x86-64, did not load: "
                + linkFailure.lines().findFirst().orElse(""),
        false,
        null);
  }

  public static int deviceCount() {
    int[] count = new int[1];
    check(cuDeviceGetCount(count), "Counting GPUs");
    return count[0];
  }

  /** 1000·major + 10·minor of the newest CUDA that the driver supports. */
  public static int version() {
    int[] version = new int[1];
    check(cuDriverGetVersion(version), "Reading the driver's version");
    return version[0];
  }

  /**
   * @param action what was tried, as the subject of a sentence
   */
  static void check(int result, String action) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw failure(result, action);
    }
  }

  static DeviceException failure(int result, String action) {
    String message =
        "%s failed with %s (%d).".formatted(action, CUresult.stringFor(result), result);
    return result == CUresult.CUDA_ERROR_OUT_OF_MEMORY
        ? DeviceException.outOfMemory(message)
        : new DeviceException(message, STICKY.contains(result), null);
  }
}
