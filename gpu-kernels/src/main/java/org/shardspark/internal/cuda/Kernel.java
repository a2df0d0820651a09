package org.shardspark.internal.cuda;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Field;

/** The function {@code name} of {@code src/main/cuda/module.cu}, which is built for each field. */
public record Kernel(String module, String name) {
  /** Whether the build found a CUDA compiler. */
  public static boolean areBuilt() {
    return Kernel.class.getResource(folder(Field.KOALA_BEAR) + "sums.fatbin") != null;
  }

  /** The PTX of {@code src/main/cuda/module.frame.cu}, to be completed and compiled at run time. */
  public static String frame(Field field, String module) {
    return new String(resource(field, module, ".frame.ptx"), StandardCharsets.UTF_8);
  }

  static byte[] image(Field field, String module) {
    return resource(field, module, ".fatbin");
  }

  private static byte[] resource(Field field, String module, String suffix) {
    try (InputStream image = Kernel.class.getResourceAsStream(folder(field) + module + suffix)) {
      if (image == null) {
        throw new DeviceException(
            "This build lacks the " + module + " kernels. Build again with nvcc.", false, null);
      }
      return image.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String folder(Field field) {
    return field.name().toLowerCase(Locale.ROOT) + "/";
  }
}
