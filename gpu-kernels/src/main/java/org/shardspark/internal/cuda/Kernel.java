package org.shardspark.internal.cuda;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.shardspark.internal.failure.DeviceException;

/** The function {@code name} of the file {@code src/main/cuda/module.cu}. */
public record Kernel(String module, String name) {
  /** Whether the build found a CUDA compiler. */
  public static boolean areBuilt() {
    return Kernel.class.getResource("sums.fatbin") != null;
  }

  static byte[] image(String module) {
    try (InputStream image = Kernel.class.getResourceAsStream(module + ".fatbin")) {
      if (image == null) {
        throw new DeviceException(
            "This build lacks the " + module + " kernels. Build again with nvcc.", false, null);
      }
      return image.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
