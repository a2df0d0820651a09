package org.shardspark.internal.cuda;

import java.util.UUID;
import org.shardspark.internal.failure.DeviceException;

/** The two calls that a MIG instance takes and that neither Java nor JCuda has. */
public final class Mig {
  private static final String DRIVER = "libcuda.so.1";

  private Mig() {}

  /** That of the instance, or of the card if it is not partitioned. CUDA has been started. */
  public static UUID uuid(int ordinal) {
    int[] device = new int[1];
    byte[] uuid = new byte[2 * Long.BYTES];
    Driver.check(call(DRIVER, "cuDeviceGet", device, ordinal), "Finding GPU " + ordinal);
    Driver.check(call(DRIVER, "cuDeviceGetUuid_v2", uuid, device[0]), "Reading the GPU's UUID");
    return Card.uuidOf(uuid);
  }

  static void setEnvironment(String variable, String value) {
    if (call("c", "setenv", variable, value, 1) != 0) {
      throw new DeviceException(variable + " cannot be set to " + value + ".", false, null);
    }
  }

  private static int call(String library, String function, Object... arguments) {
    try {
      return NativeCalls.find(library, function).invokeInt(arguments);
    } catch (LinkageError e) {
      throw new DeviceException(
          "A MIG instance needs " + function + ", which did not load: " + e, false, e);
    }
  }
}
