package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDriverGetVersion;
import static jcuda.driver.JCudaDriver.cuInit;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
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
        check(loadAndInitialise(), "Starting CUDA");
        initialised = true;
        return;
      } catch (LinkageError e) {
        // A second attempt would only say that JCuda's class is unusable.
        linkFailure = String.valueOf(e.getMessage());
      }
    }

    throw new DeviceException(
        linkFailure.contains("libcuda.so")
            ? "NVIDIA's driver (libcuda.so.1) is not installed."
            : "JCuda's native library, which is for Linux on x86-64, did not load: "
                + linkFailure.lines().findFirst().orElse(""),
        false,
        null);
  }

  /** JCuda unpacks its library under a fixed name, so the executors of one host take turns. */
  @SuppressWarnings("try")
  private static int loadAndInitialise() {
    Path lockFile =
        Path.of(
            System.getProperty("java.io.tmpdir"),
            "shardspark-jcuda-" + System.getProperty("user.name") + ".lock");
    try (FileChannel channel =
            FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock turn = channel.lock()) {
      // Any call loads the library. Starting CUDA takes long, and needs no turn.
      cuDriverGetVersion(new int[1]);
    } catch (IOException e) {
      throw new DeviceException("Cannot lock " + lockFile + ": " + e.getMessage(), false, e);
    }
    return cuInit(0);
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
    return new DeviceException(
        "%s failed with %s (%d).".formatted(action, CUresult.stringFor(result), result),
        STICKY.contains(result),
        null);
  }
}
