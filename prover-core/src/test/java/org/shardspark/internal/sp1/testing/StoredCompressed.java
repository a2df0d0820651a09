package org.shardspark.internal.sp1.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.shardspark.internal.sp1.compressed.CompressedProof;

/** Our compressed proof of {@code examples/fibonacci}, as the file that SP1's SDK loads. */
public final class StoredCompressed {
  public static final String PROGRAM_KEY =
      "0x00a5a705791fcc3db31e7921e1d34255857faa9f4d6700cab81bd2807dfb7f22";
  public static final String OUTPUT = "6400000000000000c3bf94c5a776db33";

  private StoredCompressed() {}

  public static byte[] bytes() {
    try (InputStream in = StoredCompressed.class.getResourceAsStream("/fibonacci-compressed.bin")) {
      return Objects.requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static CompressedProof proof() {
    return CompressedProof.decode(bytes());
  }
}
