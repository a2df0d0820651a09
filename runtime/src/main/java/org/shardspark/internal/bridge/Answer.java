package org.shardspark.internal.bridge;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.system.MachineIdentity;
import org.shardspark.internal.trace.PackedTable;

/** The header of a frame from the bridge. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(name = "hello", value = Answer.Hello.class),
  @JsonSubTypes.Type(name = "loaded", value = Answer.Loaded.class),
  @JsonSubTypes.Type(name = "identified", value = Answer.Identified.class),
  @JsonSubTypes.Type(name = "file", value = Answer.File.class),
  @JsonSubTypes.Type(name = "ready", value = Answer.Ready.class),
  @JsonSubTypes.Type(name = "given", value = Answer.Given.class),
  @JsonSubTypes.Type(name = "printed", value = Answer.Printed.class),
  @JsonSubTypes.Type(name = "running", value = Answer.Running.class),
  @JsonSubTypes.Type(name = "shard", value = Answer.Shard.class),
  @JsonSubTypes.Type(name = "path", value = Answer.OutputPath.class),
  @JsonSubTypes.Type(name = "profile", value = Answer.Profile.class),
  @JsonSubTypes.Type(name = "halted", value = Answer.Halted.class),
  @JsonSubTypes.Type(name = "circuits", value = Answer.Circuits.class),
  @JsonSubTypes.Type(name = "snark", value = Answer.Snark.class),
  @JsonSubTypes.Type(name = "verdict", value = Answer.Verdict.class),
  @JsonSubTypes.Type(name = "records", value = Answer.Records.class),
  @JsonSubTypes.Type(name = "trace", value = Answer.Trace.class),
  @JsonSubTypes.Type(name = "compiled", value = Answer.Compiled.class),
  @JsonSubTypes.Type(name = "located", value = Answer.Located.class),
  @JsonSubTypes.Type(name = "failure", value = Answer.Failed.class)
})
sealed interface Answer {
  /** It ends its request. */
  sealed interface Last extends Answer {}

  record Hello(int protocol) implements Last {}

  record Loaded() implements Last {}

  /** As {@link MachineIdentity}. */
  record Identified(String machine, List<Integer> preHash) implements Last {}

  /** With a file of the program's setup. */
  record File(String name) implements Answer {}

  /** The digests of those files. */
  record Ready(String machine, String key, String preprocessed) implements Last {}

  /** With a proof that the guest is given. These are an execution's first answers. */
  record Given(String name, List<Integer> digestAfter) implements Answer {}

  /** A piece of the guest's log, which the bridge has bounded and made printable. */
  record Printed(String text) implements Answer {}

  /** Comes about once a second while the guest runs. */
  record Running(long cycles) implements Answer {}

  /** With its checkpoint. */
  record Shard(String kind, long cells) implements Answer {}

  /** With the Merkle path of an output that lies in the guest's memory. */
  record OutputPath() implements Answer {}

  /** By function, for a run that skips all shards. */
  record Profile(Map<String, Long> cycles) implements Answer {}

  /** With the output. {@code kinds} are those of the shards, in the verifier's order. */
  record Halted(long cycles, Map<String, Long> calls, List<String> kinds, boolean hasOutput)
      implements Last {}

  /** Of their verifying key. */
  record Circuits(String digest, boolean published) implements Last {}

  /** With the SDK's file. */
  record Snark() implements Last {}

  record Verdict(boolean accepted) implements Last {}

  /**
   * Until the next request, the file has the shared words, the records of each table, and the cells
   * of the packed ones as a trace's body has them.
   */
  record Records(
      String file,
      int sharedBytes,
      List<Table> recorded,
      List<PackedTable> packed,
      List<Integer> publicValues)
      implements Last {
    record Table(String chip, String program, int height, int bytes) {}
  }

  /** With a trace file. */
  record Trace(String headerDigest) implements Last {}

  /** With a recursion program. */
  record Compiled() implements Last {}

  /** With a key's path, or with nothing if the key is not allowed. */
  record Located() implements Last {}

  /** {@code kind} is "input" if no retry would cure it. */
  record Failed(String kind, String message) implements Last {}
}
