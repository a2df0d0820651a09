package org.shardspark.internal.audit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.Blake3;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.system.Program;

/** Holds a folder's copy of a guest's output to the digest that the guest committed. */
public final class OutputAudit {
  private static final int DIGEST_BYTES = 32;

  private OutputAudit() {}

  /**
   * Throws {@link InvalidException} if the folder has an output that is not the committed one.
   *
   * @param publicValues those of the run's last shard
   */
  public static void check(HadoopFolder folder, Program program, List<Integer> publicValues) {
    if (!folder.has(FileNames.OUTPUT)) {
      return;
    }
    if (program
        .outputDigest(publicValues)
        .filter(digest -> digests(folder).contains(digest))
        .isEmpty()) {
      throw new InvalidException(
          folder.describe(FileNames.OUTPUT)
              + " is not the output that the program committed. Restore it or remove it.");
    }
  }

  /** SP1's guests commit to SHA-256 or to BLAKE3. */
  private static List<List<Integer>> digests(HadoopFolder folder) {
    MessageDigest sha256 = DigestUtils.getSha256Digest();
    Blake3 blake3 = Blake3.initHash();
    byte[] piece = IOUtils.byteArray();
    try (InputStream in = new DigestInputStream(folder.open(FileNames.OUTPUT), sha256)) {
      for (int length = in.read(piece); length >= 0; length = in.read(piece)) {
        blake3.update(piece, 0, length);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Reading " + folder.describe(FileNames.OUTPUT) + " failed: " + e, e);
    }
    return List.of(unsigned(sha256.digest()), unsigned(blake3.doFinalize(DIGEST_BYTES)));
  }

  private static List<Integer> unsigned(byte[] digest) {
    return IntStream.range(0, digest.length).mapToObj(i -> Byte.toUnsignedInt(digest[i])).toList();
  }
}
