package org.shardspark.internal.format;

import java.io.IOException;
import java.io.InputStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.proof.ShardProof;

/** A {@link ShardProof} in SP1's bincode. Each proof has exactly one encoding. */
public final class ProofCodec {
  /** Ten times SP1's proofs. Decoding takes at most ten times as much of the heap. */
  public static final int MAX_BYTES = 16 << 20;

  private ProofCodec() {}

  /** Throws {@link BadInputException} for a proof that {@link #decode} would find too long. */
  public static byte[] encode(ShardProof proof) {
    byte[] bytes = ProofEncoder.encode(proof);
    if (bytes.length > MAX_BYTES) {
      throw new BadInputException(
          "The proof takes "
              + bytes.length
              + " bytes, and the limit is "
              + MAX_BYTES
              + ". Raise the machine's logStackingHeight, or use smaller shards.");
    }
    return bytes;
  }

  /** Throws {@link InvalidException} for anything that is not the encoding of a proof. */
  public static ShardProof decode(byte[] bytes) {
    try {
      return ProofDecoder.decode(bytes);
    } catch (MalformedException e) {
      throw new InvalidException("The proof cannot be decoded: " + e.getMessage() + ".", e);
    }
  }

  /** All of a proof's file, or enough of a longer one for {@link #decode} to refuse it. */
  public static byte[] readBytes(InputStream input) throws IOException {
    return input.readNBytes(MAX_BYTES + 1);
  }
}
