package org.shardspark.internal.format;

import java.util.function.Supplier;

/** The digests by which an index names the files that all shards share. */
public record SetupDigests(String machine, String key, String preprocessed) {
  public static Supplier<SetupDigests> membersOf(JsonObject index) {
    var machine = index.required("machine", JsonReader::digest);
    var key = index.required("key", JsonReader::digest);
    var preprocessed = index.required("preprocessed", JsonReader::digest);
    return () -> new SetupDigests(machine.get(), key.get(), preprocessed.get());
  }
}
