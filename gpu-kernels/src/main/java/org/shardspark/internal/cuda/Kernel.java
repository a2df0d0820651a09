package org.shardspark.internal.cuda;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.shardspark.internal.failure.DeviceException;

/** The function {@code name} of the file {@code src/main/cuda/module.cu}. */
public record Kernel(String module, String name) {
  /** Whether the build found a CUDA compiler. */
  public static boolean areBuilt() {
    return Kernel.class.getResource("sums.fatbin") != null;
  }

  /** The PTX of {@code src/main/cuda/module.frame.cu}, to be completed and compiled at run time. */
  public static String frame(String module) {
    return new String(resource(module, ".frame.ptx"), StandardCharsets.UTF_8);
  }

  static byte[] image(String module) {
    return resource(module, ".fatbin");
  }

  private static byte[] resource(String module, String suffix) {
    try (InputStream image = Kernel.class.getResourceAsStream(module + suffix)) {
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
