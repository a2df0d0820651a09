package org.shardspark.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import org.apache.commons.codec.digest.DigestUtils;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FolderReader;

/**
 * An {@code openvm.toml}. Only the bridge understands it, and it is small enough to travel with
 * every task.
 *
 * @param name what messages call it
 */
public record VmConfig(String name, String text) implements Serializable {
  /** One with every extension has 3 KiB. JSON takes up to 6 bytes for one, in a header of 1 MiB. */
  private static final int MAX_BYTES = 128 << 10;

  public static VmConfig read(GuestFile file) {
    byte[] bytes =
        new FolderReader(file.folder(), "Check the path.")
            .parse(file.name(), in -> in.readNBytes(MAX_BYTES + 1));
    if (bytes.length > MAX_BYTES) {
      throw new BadInputException(
          "%s is larger than %d KiB. Name the openvm.toml that the program was built with."
              .formatted(file.shownName(), MAX_BYTES >> 10));
    }
    return new VmConfig(file.shownName(), new String(bytes, UTF_8));
  }

  public String digest() {
    return DigestUtils.sha256Hex(text);
  }
}
