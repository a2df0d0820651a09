package org.shardspark.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** {@code batch.json}: the digest of each other file of a batch. */
record BatchIndex(String machine, String key, String preprocessed, List<String> shards) {
  private static final String FORMAT = "shardspark-batch";

  static BatchIndex read(JsonReader json) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT);
    var machine = object.required("machine", JsonReader::digest);
    var key = object.required("key", JsonReader::digest);
    var preprocessed = object.required("preprocessed", JsonReader::digest);
    var shards = object.list("shards", JsonReader::digest);
    object.read(json);
    MalformedException.requireRange(
        "the number of shards", shards.get().size(), 1, Manifest.MAX_SHARDS);
    return new BatchIndex(machine.get(), key.get(), preprocessed.get(), shards.get());
  }

  void write(OutputStream output) throws IOException {
    JsonWriter.write(
        output,
        FORMAT,
        json -> {
          json.writeStringField("machine", machine);
          json.writeStringField("key", key);
          json.writeStringField("preprocessed", preprocessed);
          json.writeFieldName("shards");
          JsonWriter.strings(json, shards);
        });
  }
}
