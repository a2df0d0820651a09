package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code manifest.json}: the digests of a proof folder's files, and how each proof was made. */
public record Manifest(String machineDigest, String keyDigest, List<Shard> shards) {
  /** A shard takes up to 32 of the 2^22 items that a JSON file may have. */
  public static final int MAX_SHARDS = 1 << 17;

  private static final String FORMAT = "shardspark-proofs";

  /**
   * What the prover did not record is zero or empty.
   *
   * @param millis how long each step and stage took, in order
   * @param timeline when the task and its steps began and when it ended, in ms from the job's start
   */
  public record Shard(
      String proofDigest,
      long cells,
      String device,
      Map<String, Double> millis,
      Map<String, Double> timeline,
      Usage usage) {
    public static Shard of(String proofDigest, long cells) {
      return new Shard(proofDigest, cells, "", Map.of(), Map.of(), Usage.NONE);
    }

    public static Shard of(String proofDigest) {
      return of(proofDigest, 0);
    }
  }

  /**
   * What the proof took, apart from time.
   *
   * @param executor Spark's id of the executor that made the proof
   * @param retries the attempts before the one that made the proof
   * @param deviceBytes what was taken on the card, by all processes, once the proof was made
   * @param hostBytes the peak resident memory of the executor up to then
   */
  public record Usage(String executor, int retries, long deviceBytes, long hostBytes) {
    public static final Usage NONE = new Usage("", 0, 0, 0);
  }

  public static Manifest read(Folder folder) {
    return new FolderReader(folder, "Name a finished proof folder, or prove the batch again.")
        .parse(FileNames.MANIFEST, input -> JsonReader.read(input, Manifest::fromJson));
  }

  public boolean listsTheSameFilesAs(Manifest other) {
    return digests().equals(other.digests());
  }

  private List<String> digests() {
    return Stream.concat(
            Stream.of(machineDigest, keyDigest), shards.stream().map(Shard::proofDigest))
        .toList();
  }

  /** Leaves {@code output} open. */
  public void write(OutputStream output) throws IOException {
    JsonWriter.write(
        output,
        FORMAT,
        json -> {
          json.writeStringField("machine", machineDigest);
          json.writeStringField("key", keyDigest);
          json.writeArrayFieldStart("shards");
          for (Shard shard : shards) {
            writeShard(json, shard);
          }
          json.writeEndArray();
        });
  }

  private static Manifest fromJson(JsonReader json) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT);
    var machine = object.required("machine", JsonReader::digest);
    var key = object.required("key", JsonReader::digest);
    var shards = object.list("shards", Manifest::readShard);
    object.read(json);
    MalformedException.requireRange("the number of shards", shards.get().size(), 1, MAX_SHARDS);
    return new Manifest(machine.get(), key.get(), shards.get());
  }

  private static Shard readShard(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var proof = object.required("proof", JsonReader::digest);
    var cells = object.optional("cells", JsonReader::longInteger, 0L);
    var device = object.optional("device", JsonReader::text, "");
    var millis =
        object.<Map<String, Double>>optional(
            "millis", times -> times.map(JsonReader::number), Map.of());
    var timeline =
        object.<Map<String, Double>>optional(
            "timeline", times -> times.map(JsonReader::number), Map.of());
    var executor = object.optional("executor", JsonReader::text, "");
    var retries = object.optional("retries", JsonReader::integer, 0);
    var deviceBytes = object.optional("deviceBytes", JsonReader::longInteger, 0L);
    var hostBytes = object.optional("hostBytes", JsonReader::longInteger, 0L);
    object.read(json);
    Usage usage = new Usage(executor.get(), retries.get(), deviceBytes.get(), hostBytes.get());
    return new Shard(proof.get(), cells.get(), device.get(), millis.get(), timeline.get(), usage);
  }

  private static void writeShard(JsonGenerator json, Shard shard) throws IOException {
    json.writeStartObject();
    json.writeStringField("proof", shard.proofDigest());
    json.writeNumberField("cells", shard.cells());
    json.writeStringField("device", shard.device());
    json.writeStringField("executor", shard.usage().executor());
    json.writeNumberField("retries", shard.usage().retries());
    json.writeNumberField("deviceBytes", shard.usage().deviceBytes());
    json.writeNumberField("hostBytes", shard.usage().hostBytes());
    writeTimes(json, "millis", shard.millis());
    writeTimes(json, "timeline", shard.timeline());
    json.writeEndObject();
  }

  private static void writeTimes(JsonGenerator json, String name, Map<String, Double> times)
      throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, Double> time : times.entrySet()) {
      json.writeNumberField(time.getKey(), time.getValue());
    }
    json.writeEndObject();
  }
}
