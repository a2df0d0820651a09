package org.shardspark.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.shardspark.internal.format.JsonRecords.Cycles;
import org.shardspark.internal.format.JsonRecords.Omissible;
import org.shardspark.internal.format.JsonRecords.Sha256Digest;

/** {@code manifest.json}: the digests of a proof folder's files, and how each proof was made. */
public record Manifest(String machineDigest, String keyDigest, RunFacts run, List<Shard> shards) {
  /** A shard takes up to 32 of the 2^22 items that a JSON file may have. */
  public static final int MAX_SHARDS = 1 << 17;

  private static final String FORMAT = "shardspark-proofs";

  public Manifest(String machineDigest, String keyDigest, List<Shard> shards) {
    this(machineDigest, keyDigest, RunFacts.NONE, shards);
  }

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

  private record Stored(
      @JsonDeserialize(using = Sha256Digest.class) String machine,
      @JsonDeserialize(using = Sha256Digest.class) String key,
      @Omissible @JsonDeserialize(using = Cycles.class) OptionalLong cycles,
      @Omissible @JsonDeserialize(using = ProgramKey.class) Optional<String> programKey,
      @Omissible @JsonDeserialize(using = Bytes.class) Optional<String> outputDigest,
      @Omissible @JsonDeserialize(using = Bytes.class) Optional<String> output,
      List<StoredShard> shards) {}

  private record StoredShard(
      @JsonDeserialize(using = Sha256Digest.class) String proof,
      @Omissible long cells,
      @Omissible String device,
      @Omissible @JsonDeserialize(using = Times.class) Map<String, Double> millis,
      @Omissible @JsonDeserialize(using = Times.class) Map<String, Double> timeline,
      @Omissible String executor,
      @Omissible int retries,
      @Omissible long deviceBytes,
      @Omissible long hostBytes) {
    Shard shard() {
      return new Shard(
          proof,
          cells,
          device,
          millis,
          timeline,
          new Usage(executor, retries, deviceBytes, hostBytes));
    }
  }

  static final class Times extends JsonRecords.Checked<Map<String, Double>> {
    Times() {
      super(json -> json.map(JsonReader::number), Map.of());
    }
  }

  static final class ProgramKey extends JsonRecords.Matching {
    ProgramKey() {
      super("0x[0-9a-f]{64}", "0x and 64 lower-case hexadecimal digits");
    }
  }

  static final class Bytes extends JsonRecords.Matching {
    Bytes() {
      super(
          "([0-9a-f]{2}){0,%d}+".formatted(RunFacts.MAX_OUTPUT_BYTES),
          "at most %d bytes in lower-case hexadecimal".formatted(RunFacts.MAX_OUTPUT_BYTES));
    }
  }

  public static Manifest read(Folder folder) {
    return new FolderReader(folder, "Name a finished proof folder, or prove the batch again.")
        .parse(FileNames.MANIFEST, Manifest::parse);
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
          writeRun(json);
          json.writeArrayFieldStart("shards");
          for (Shard shard : shards) {
            writeShard(json, shard);
          }
          json.writeEndArray();
        });
  }

  private static Manifest parse(InputStream input) throws IOException {
    Stored file = JsonRecords.read(input, FORMAT, Stored.class);
    MalformedException.requireRange("the number of shards", file.shards().size(), 1, MAX_SHARDS);
    return new Manifest(
        file.machine(),
        file.key(),
        new RunFacts(file.cycles(), file.programKey(), file.outputDigest(), file.output()),
        file.shards().stream().map(StoredShard::shard).toList());
  }

  private void writeRun(JsonGenerator json) throws IOException {
    if (run.cycles().isPresent()) {
      json.writeNumberField("cycles", run.cycles().getAsLong());
    }
    writeIfPresent(json, "programKey", run.programKey());
    writeIfPresent(json, "outputDigest", run.outputDigest());
    writeIfPresent(json, "output", run.output());
  }

  private static void writeIfPresent(JsonGenerator json, String name, Optional<String> text)
      throws IOException {
    if (text.isPresent()) {
      json.writeStringField(name, text.get());
    }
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
