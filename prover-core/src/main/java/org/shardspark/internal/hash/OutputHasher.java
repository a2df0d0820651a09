package org.shardspark.internal.hash;

import java.security.MessageDigest;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.Blake3;
import org.apache.commons.codec.digest.DigestUtils;

/** Hashes an output both ways, since SP1's guests commit to SHA-256 or to BLAKE3. */
public final class OutputHasher {
  private static final int DIGEST_BYTES = 32;

  private final MessageDigest sha256 = DigestUtils.getSha256Digest();
  private final Blake3 blake3 = Blake3.initHash();

  public static boolean hashesTo(List<Integer> digest, byte[] output) {
    OutputHasher hasher = new OutputHasher();
    hasher.update(output, output.length);
    return hasher.finishesAs(digest);
  }

  public void update(byte[] piece, int length) {
    sha256.update(piece, 0, length);
    blake3.update(piece, 0, length);
  }

  /** The digest has a byte in each element. */
  public boolean finishesAs(List<Integer> digest) {
    return digest.equals(unsigned(sha256.digest()))
        || digest.equals(unsigned(blake3.doFinalize(DIGEST_BYTES)));
  }

  private static List<Integer> unsigned(byte[] digest) {
    return IntStream.range(0, digest.length).mapToObj(i -> Byte.toUnsignedInt(digest[i])).toList();
  }
}
