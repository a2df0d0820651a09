package org.shardspark.internal.format;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;

/** {@code batch.json}: the digest of each other file of a batch. */
public record BatchIndex(SetupDigests setup, List<String> shards) {
  private static final String FORMAT = "shardspark-batch";

  public static BatchIndex read(Folder folder) {
    return new FolderReader(folder, "Name a finished batch, or export it again.")
        .parse(FileNames.BATCH_INDEX, input -> JsonReader.read(input, BatchIndex::read));
  }

  public static BatchIndex read(JsonReader json) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT);
    Supplier<SetupDigests> setup = SetupDigests.membersOf(object);
    var shards = object.list("shards", JsonReader::digest);
    object.read(json);
    MalformedException.requireRange(
        "the number of shards", shards.get().size(), 1, Manifest.MAX_SHARDS);
    return new BatchIndex(setup.get(), shards.get());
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
          json.writeFieldName("shards");
          JsonWriter.strings(json, shards);
        });
  }
}
