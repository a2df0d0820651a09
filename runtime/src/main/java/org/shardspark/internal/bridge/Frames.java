package org.shardspark.internal.bridge;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.CharConversionException;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import org.apache.commons.io.IOUtils;
import org.shardspark.internal.format.MalformedException;

/**
 * The messages between a task and its bridge. A frame has the length of its header in 4 bytes and
 * that of its body in 8, both little-endian, then the header in JSON, then the body. Bytes that are
 * no frame are a {@link MalformedException}.
 */
final class Frames {
  private static final int LENGTHS_BYTES = Integer.BYTES + Long.BYTES;

  /** The guest's log is at most 1 MiB, and JSON takes up to 6 bytes for one. */
  private static final int MAX_HEADER_BYTES = 8 << 20;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  private final InputStream in;
  private final OutputStream out;
  private final byte[] piece = new byte[1 << 18];
  private long unread;

  Frames(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  void send(Request header, InputStream body, long bytes) throws IOException {
    byte[] json = JSON.writeValueAsBytes(header);
    out.write(
        ByteBuffer.allocate(LENGTHS_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(json.length)
            .putLong(bytes)
            .array());
    out.write(json);
    if (IOUtils.copyLarge(body, out, 0, bytes, new byte[1 << 16]) < bytes) {
      throw new EOFException("it has become shorter");
    }
    out.flush();
  }

  /** Skips what is left of the last body. */
  Answer receive() throws IOException {
    IOUtils.consume(body());
    ByteBuffer lengths = ByteBuffer.wrap(readFully(LENGTHS_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    int headerBytes =
        MalformedException.requireRange("a header's length", lengths.getInt(), 1, MAX_HEADER_BYTES);
    unread = lengths.getLong();
    MalformedException.require(unread >= 0, "a body's length is negative");
    try {
      Answer header = JSON.readValue(readFully(headerBytes), Answer.class);
      MalformedException.require(header != null, "a header is null");
      return header;
    } catch (JsonProcessingException | CharConversionException e) {
      throw new MalformedException("a header is none of this release's");
    }
  }

  /** Of the last frame's body. */
  long unread() {
    return unread;
  }

  /** The rest of the last frame's body. Closing it does nothing. */
  InputStream body() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (unread == 0) {
          return -1;
        }
        int count = in.read(into, offset, (int) Math.min(length, unread));
        if (count < 0) {
          throw new EOFException();
        }
        unread -= count;
        return count;
      }
    };
  }

  /** The same as a channel, which reads in larger pieces than that of {@link Channels}. */
  ReadableByteChannel bodyChannel() {
    InputStream body = body();
    return new ReadableByteChannel() {
      @Override
      public int read(ByteBuffer into) throws IOException {
        int count = body.read(piece, 0, Math.min(piece.length, into.remaining()));
        into.put(piece, 0, Math.max(count, 0));
        return count;
      }

      @Override
      public boolean isOpen() {
        return true;
      }

      @Override
      public void close() {}
    };
  }

  private byte[] readFully(int count) throws IOException {
    byte[] bytes = new byte[count];
    new DataInputStream(in).readFully(bytes);
    return bytes;
  }
}
