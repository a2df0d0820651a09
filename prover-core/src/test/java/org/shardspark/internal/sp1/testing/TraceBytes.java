package org.shardspark.internal.sp1.testing;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.StoredTrace;
import org.shardspark.internal.trace.PackedTrace;

/** A trace file in memory, with any tables. */
public final class TraceBytes implements Folder {
  private static final int PREFIX_BYTES = 16;
  private static final int DIGEST_BYTES = 32;

  private final byte[] file;

  private TraceBytes(byte[] file) {
    this.file = file;
  }

  public static PackedTrace read(byte[] file) {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    int headerEnd = PREFIX_BYTES + bytes.getInt(PREFIX_BYTES - Integer.BYTES);
    String digest = HexFormat.of().formatHex(file, headerEnd, headerEnd + DIGEST_BYTES);
    FolderReader reader = new FolderReader(new TraceBytes(file), "");
    return new StoredTrace(KOALA_BEAR, reader, "a trace", digest, header -> {})
        .read(ByteBuffer::allocate);
  }

  @Override
  public String describe(String name) {
    return name;
  }

  @Override
  public InputStream open(String name) {
    return new ByteArrayInputStream(file);
  }

  @Override
  public long size(String name) {
    return file.length;
  }
}
