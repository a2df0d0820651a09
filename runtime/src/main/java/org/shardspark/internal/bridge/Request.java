package org.shardspark.internal.bridge;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.NodeKind;

/** The header of a frame to the bridge. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
sealed interface Request {
  /** With the ELF file. {@code name}, like each below, is what messages call the file. */
  @JsonTypeName("load")
  record Load(
      String name,
      BridgeProgram.Sizes sizes,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable VmConfig config)
      implements Request {}

  /** Which machine a verifier is to expect, if the prover claims this height. */
  @JsonTypeName("identify")
  record Identify(VmConfig config, int logStackingHeight) implements Request {}

  @JsonTypeName("setup")
  record SetUp() implements Request {}

  /** With one input of the next {@link Execute}. It gets no answer. */
  @JsonTypeName("input")
  record Input(String name) implements Request {}

  /** The same, with the SDK's file of a compressed proof that the guest verifies. */
  @JsonTypeName("proof")
  record Proof(String name) implements Request {}

  /** The first {@code skip} shards come without their checkpoints. */
  @JsonTypeName("execute")
  record Execute(
      String elfName,
      @Nullable String stdinFormat,
      long maxCycles,
      int maxShards,
      boolean allowsProofs,
      long skip)
      implements Request {}

  /** Whether gnark can prove with the files in a folder of the bridge's machine. */
  @JsonTypeName("circuits")
  record CheckCircuits(String system, String folder) implements Request {}

  /** With a wrap proof and its run's output. */
  @JsonTypeName("snark")
  record ProveSnark(CheckCircuits circuits, String wrapName, int wrapBytes, int outputBytes)
      implements Request {}

  /** With those, and then one of the SDK's files. */
  @JsonTypeName("judge")
  record JudgeSnark(CheckCircuits circuits, String wrapName, int wrapBytes, int outputBytes)
      implements Request {}

  /** With a checkpoint. */
  @JsonTypeName("expand")
  record Expand(String elfName) implements Request {}

  /** With what the recursion compiles from, if it needs anything. */
  @JsonTypeName("compile")
  record Compile(NodeKind kind) implements Request {}

  /** With a layer of a tree, and the children of one of its nodes. */
  @JsonTypeName("node")
  record Node() implements Request {}

  /** The last {@link Recording} has been copied, so its memory may go. It gets no answer. */
  @JsonTypeName("read")
  record Read() implements Request {}

  /** With the key of a recursion program. */
  @JsonTypeName("locate")
  record Locate() implements Request {}

  /** As {@link Expand}, for the tables of some chips alone. */
  @JsonTypeName("expand")
  record Fill(String elfName, List<String> chips) implements Request {}
}
