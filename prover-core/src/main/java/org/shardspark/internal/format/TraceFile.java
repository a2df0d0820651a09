package org.shardspark.internal.format;

import static org.shardspark.internal.format.MalformedException.require;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.zip.CRC32;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedTrace;

/** A trace file whose header has been read and checked, and whose body may be read next. */
public final class TraceFile {
  private static final byte[] MAGIC = "SHRDSPRK".getBytes(StandardCharsets.US_ASCII);
  private static final int PREFIX_BYTES = MAGIC.length + 2 * Integer.BYTES;
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final int BLOCK_BYTES = 4 << 20;

  /** A read is small enough to be still in the cache when it is summed. */
  private static final int READ_BYTES = 1 << 18;

  private final Field field;
  private final ReadableByteChannel channel;
  private final TraceHeader header;

  TraceFile(
      Field field,
      ReadableByteChannel channel,
      long size,
      String listed,
      Consumer<TraceHeader> rules)
      throws IOException {
    this.field = field;
    this.channel = channel;
    byte[] prefix = readBytes(PREFIX_BYTES);
    byte[] fields = readBytes(headerBytes(prefix));
    byte[] digest = digest(prefix, fields);
    require(Arrays.equals(digest, readBytes(Sha256.BYTES)), "its header is damaged");
    Sha256.requireListed(Sha256.hex(digest), listed);
    this.header = TraceHeader.decode(field, fields);
    rules.accept(header);
    require(
        header.bodyBytes() <= Integer.MAX_VALUE,
        "its cells take " + header.bodyBytes() + " bytes, and must stay below 2 GiB");
    long expected = header.bodyBytes() + PREFIX_BYTES + fields.length + Sha256.BYTES;
    require(size >= expected, "it is truncated to " + size + " of " + expected + " bytes");
    require(size == expected, "it has " + (size - expected) + " spare bytes at its end");
    require(
        header.checksums().size() == blockCount(header.bodyBytes()),
        "it does not have one checksum for each block");
  }

  /** Returns the header digest. */
  public static String write(WritableByteChannel channel, PackedTrace trace) throws IOException {
    ByteBuffer body = trace.body();
    List<Integer> checksums = new ArrayList<>();
    for (int block = 0; block < blockCount(body.capacity()); block++) {
      CRC32 checksum = new CRC32();
      checksum.update(block(body, block));
      checksums.add((int) checksum.getValue());
    }
    byte[] fields = new TraceHeader(trace.publicValues(), trace.tables(), checksums).encode();
    BinaryWriter head = new BinaryWriter();
    head.bytes(MAGIC);
    head.u32(Version.FIRST);
    head.u32(fields.length);
    byte[] digest = digest(head.toByteArray(), fields);
    head.bytes(fields);
    head.bytes(digest);
    drain(ByteBuffer.wrap(head.toByteArray()), channel);
    drain(body.slice(0, body.capacity()), channel);
    return Sha256.hex(digest);
  }

  TraceHeader header() {
    return header;
  }

  PackedTrace readBody(IntFunction<ByteBuffer> allocate) throws IOException {
    int bytes = Math.toIntExact(header.bodyBytes());
    ByteBuffer body = allocate.apply(bytes).slice(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int block = 0; block < header.checksums().size(); block++) {
      if (readBlock(block(body, block)) != header.checksums().get(block)) {
        throw new MalformedException("block " + block + " does not match its checksum");
      }
    }
    PackedTrace trace = new PackedTrace(header.publicValues(), header.tables(), body);
    CellRules.check(field, trace);
    return trace;
  }

  private int headerBytes(byte[] prefix) {
    require(
        Arrays.equals(prefix, 0, MAGIC.length, MAGIC, 0, MAGIC.length), "it is not a trace file");
    BinaryReader in =
        new BinaryReader(field, Arrays.copyOfRange(prefix, MAGIC.length, PREFIX_BYTES));
    Version.check(in.u32());
    return MalformedException.requireRange("its header's length", in.u32(), 0, MAX_HEADER_BYTES);
  }

  private static byte[] digest(byte[] prefix, byte[] fields) {
    MessageDigest digest = Sha256.start();
    digest.update(prefix);
    return digest.digest(fields);
  }

  private static long blockCount(long bytes) {
    return Bits.roundUp(bytes, BLOCK_BYTES) / BLOCK_BYTES;
  }

  private static ByteBuffer block(ByteBuffer body, int block) {
    int start = block * BLOCK_BYTES;
    return body.slice(start, Math.min(BLOCK_BYTES, body.capacity() - start));
  }

  /** Returns the block's checksum. */
  private int readBlock(ByteBuffer block) throws IOException {
    CRC32 checksum = new CRC32();
    for (int start = 0; start < block.capacity(); start += READ_BYTES) {
      checksum.update(fill(block.slice(start, Math.min(READ_BYTES, block.capacity() - start))));
    }
    return (int) checksum.getValue();
  }

  private byte[] readBytes(int count) throws IOException {
    byte[] bytes = new byte[count];
    fill(ByteBuffer.wrap(bytes));
    return bytes;
  }

  private ByteBuffer fill(ByteBuffer target) throws IOException {
    while (target.hasRemaining()) {
      if (channel.read(target) < 0) {
        throw new EOFException();
      }
    }
    return target.flip();
  }

  private static void drain(ByteBuffer source, WritableByteChannel channel) throws IOException {
    while (source.hasRemaining()) {
      channel.write(source);
    }
  }
}
