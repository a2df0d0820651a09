package org.shardspark.internal.service.intake;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.shardspark.internal.service.access.Refusal;

/**
 * An upload's bytes, as zstd unpacks them. Whatever goes wrong on the client's side is a {@link
 * Refusal}, so that it is not taken for a failure of the storage.
 */
final class Unpacking extends ProxyInputStream {
  /** The SDK's level needs a window of 2^21 bytes, and zstd's highest usual one 2^23. */
  private static final int LOG_MAX_WINDOW = 24;

  private static final long BYTES_BETWEEN_CHECKS = 16 << 20;

  private final long limit;
  private final Runnable requireRoom;
  private long count;

  Unpacking(InputStream packed, long limit, Runnable requireRoom) throws IOException {
    super(
        new ZstdInputStreamNoFinalizer(
                BoundedInputStream.builder()
                    .setInputStream(packed)
                    .setMaxCount(packedLimit(limit))
                    .setPropagateClose(false)
                    .get())
            .setLongMax(LOG_MAX_WINDOW));
    this.limit = limit;
    this.requireRoom = requireRoom;
  }

  /** Bytes that do not compress grow by less than this. */
  static long packedLimit(long limit) {
    return limit + limit / 128 + 1024;
  }

  static Refusal tooLarge(long limit) {
    return Refusal.Kind.TOO_LARGE.because(
        String.format(
            Locale.ROOT,
            "The upload is larger than the limit of %,d bytes, once it is unpacked.",
            limit));
  }

  static Refusal damaged(String cause) {
    return Refusal.Kind.INVALID.because(
        "The upload is damaged: %s. Send it again.".formatted(cause));
  }

  long count() {
    return count;
  }

  @Override
  protected void afterRead(int bytes) {
    long before = count;
    count += Math.max(0, bytes);
    if (count > limit) {
      throw tooLarge(limit);
    }
    if (before / BYTES_BETWEEN_CHECKS != count / BYTES_BETWEEN_CHECKS) {
      requireRoom.run();
    }
  }

  @Override
  protected void handleIOException(IOException e) {
    throw damaged("it is not a whole zstd stream");
  }
}
