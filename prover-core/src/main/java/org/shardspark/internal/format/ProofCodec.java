package org.shardspark.internal.format;

import static org.shardspark.internal.format.MalformedException.require;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import java.util.function.Supplier;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;

/** A proof system's wire format, in which each proof has exactly one encoding. */
public final class ProofCodec<P> {
  /** No system has a higher limit, so a file can be fetched before its system is known. */
  public static final int MAX_BYTES = 32 << 20;

  private final int maxBytes;
  private final Function<P, byte[]> encoder;
  private final Function<byte[], P> decoder;

  /**
   * The decoder throws {@link MalformedException}, and takes at most ten times its input of the
   * heap.
   */
  public ProofCodec(int maxBytes, Function<P, byte[]> encoder, Function<byte[], P> decoder) {
    this.maxBytes = maxBytes;
    this.encoder = encoder;
    this.decoder = decoder;
  }

  /** The same format, for a type that wraps a proof. */
  public <Q> ProofCodec<Q> map(Function<P, Q> wrap, Function<Q, byte[]> encode) {
    return new ProofCodec<>(maxBytes, encode, decoder.andThen(wrap));
  }

  public int maxBytes() {
    return maxBytes;
  }

  /** Throws {@link BadInputException} for a proof that {@link #decode} would find too long. */
  public byte[] encode(P proof) {
    byte[] bytes = encoder.apply(proof);
    if (bytes.length > maxBytes) {
      throw new BadInputException(
          "The proof takes "
              + bytes.length
              + " bytes, and the limit is "
              + maxBytes
              + ". Raise the machine's logStackingHeight, or use smaller shards.");
    }
    return bytes;
  }

  /** Throws {@link InvalidException} for anything that is not the encoding of a proof. */
  public P decode(byte[] bytes) {
    return decoding(() -> parse(bytes));
  }

  /** The same for a format that is only read, whose parser throws {@link MalformedException}. */
  public static <P> P decoding(Supplier<P> parser) {
    try {
      return parser.get();
    } catch (MalformedException e) {
      throw new InvalidException("The proof cannot be decoded: " + e.getMessage() + ".", e);
    }
  }

  /**
   * As {@link #decode}, but throws {@link MalformedException}, for a caller that knows the file.
   */
  public P parse(byte[] bytes) {
    require(bytes.length <= maxBytes, "it is longer than " + maxBytes + " bytes");
    return decoder.apply(bytes);
  }

  /** All of a proof's file, or enough of a longer one for {@link #decode} to refuse it. */
  public byte[] readBytes(InputStream input) throws IOException {
    return input.readNBytes(maxBytes + 1);
  }
}
