package org.shardspark.internal.openvm.format;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.shardspark.internal.format.JsonRecords;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;

/** OpenVM's {@code output-path.json}. */
public final class OutputPathJson {
  private static final String FORMAT = "shardspark-openvm-output-path";

  /** Twenty times what a path takes, with a line for each number. */
  private static final int MAX_BYTES = 1 << 17;

  private record Stored(
      @JsonDeserialize(contentUsing = KeyJson.Root.class) List<Digest> siblings) {}

  private OutputPathJson() {}

  /** The siblings, from the lowest up. */
  public static List<Digest> read(InputStream input) throws IOException {
    byte[] bytes = input.readNBytes(MAX_BYTES + 1);
    MalformedException.require(
        bytes.length <= MAX_BYTES, "it is longer than " + MAX_BYTES + " bytes");
    return JsonRecords.read(new ByteArrayInputStream(bytes), FORMAT, Stored.class).siblings();
  }
}
