package org.shardspark.internal.format;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import org.shardspark.internal.format.JsonRecords.Cycles;
import org.shardspark.internal.format.JsonRecords.Omissible;
import org.shardspark.internal.format.JsonRecords.Sha256Digest;

/**
 * {@code batch.json}: the digest of each other file of a batch.
 *
 * @param cycles of the program's run, if its export recorded them. They are no part of {@link
 *     #digest}
 */
public record BatchIndex(SetupDigests setup, OptionalLong cycles, List<String> shards) {
  private static final String FORMAT = "shardspark-batch";

  public BatchIndex(SetupDigests setup, List<String> shards) {
    this(setup, OptionalLong.empty(), shards);
  }

  private record Stored(
      @JsonDeserialize(using = Sha256Digest.class) String machine,
      @JsonDeserialize(using = Sha256Digest.class) String key,
      @JsonDeserialize(using = Sha256Digest.class) String preprocessed,
      @Omissible @JsonDeserialize(using = Cycles.class) OptionalLong cycles,
      @JsonDeserialize(contentUsing = Sha256Digest.class) List<String> shards) {}

  public static BatchIndex read(Folder folder) {
    return new FolderReader(folder, "Name a finished batch, or export it again.")
        .parse(FileNames.BATCH_INDEX, BatchIndex::parse);
  }

  private static BatchIndex parse(InputStream input) throws IOException {
    Stored file = JsonRecords.read(input, FORMAT, Stored.class);
    MalformedException.requireRange(
        "the number of shards", file.shards().size(), 1, Manifest.MAX_SHARDS);
    return new BatchIndex(
        new SetupDigests(file.machine(), file.key(), file.preprocessed()),
        file.cycles(),
        List.copyOf(file.shards()));
  }

  public String digest() {
    String digests = setup.machine() + setup.key() + String.join("", shards);
    return Sha256.of(digests.getBytes(StandardCharsets.US_ASCII));
  }

  public byte[] bytes() {
    return JsonWriter.bytes(
        FORMAT,
        json -> {
          json.writeStringField("machine", setup.machine());
          json.writeStringField("key", setup.key());
          json.writeStringField("preprocessed", setup.preprocessed());
          if (cycles.isPresent()) {
            json.writeNumberField("cycles", cycles.getAsLong());
          }
          json.writeFieldName("shards");
          JsonWriter.strings(json, shards);
        });
  }
}
