package org.shardspark.internal.openvm.compressed;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.IntFunction;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.system.Baseline;

/**
 * OpenVM's {@code baseline.json}.
 *
 * @param program the commitment to the executable
 * @param internalRecursive the key that every layer after the third verifies
 */
public record StarkBaseline(
    Digest program, MemoryShape memory, MachineCommit machine, KeyCommit internalRecursive)
    implements Baseline {
  /** As OpenVM's SDK writes it, byte for byte. */
  private static final String FILE =
      """
      {
        "app_exe_commit": "%s",
        "memory_dimensions": {
          "addr_space_height": %s,
          "address_height": %s
        },
        "num_user_pvs": %s,
        "app_vk_commit": %s,
        "leaf_vk_commit": %s,
        "internal_for_leaf_vk_commit": %s,
        "internal_recursive_vk_commit": %s,
        "expected_def_hook_commit": null
      }\
      """;

  private static final String KEY =
      """
      {
          "cached_commit": "%s",
          "vk_pre_hash": "%s"
        }\
      """;

  /** With the memory and the last layers that all our machines have. */
  public static StarkBaseline usual(Digest program, MachineCommit machine) {
    return new StarkBaseline(program, MemoryShape.USUAL, machine, RootMachine.ownCommit());
  }

  /** Throws {@link MalformedException}, also for the baseline of a program with deferrals. */
  public static StarkBaseline read(InputStream input) throws IOException {
    return JsonReader.read(input, StarkBaseline::readMembers);
  }

  @Override
  public String programKey() {
    return Commits.spell(program);
  }

  public byte[] encode() {
    return FILE.formatted(
            programKey(),
            memory.logSpaces(),
            memory.logLeavesInASpace(),
            memory.outputBytes(),
            spell(machine.app()),
            spell(machine.leaf()),
            spell(machine.internalForLeaf()),
            spell(internalRecursive))
        .getBytes(StandardCharsets.US_ASCII);
  }

  private static String spell(KeyCommit key) {
    return KEY.formatted(Commits.spell(key.constraints()), Commits.spell(key.preHash()));
  }

  private static StarkBaseline readMembers(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var program = object.required("app_exe_commit", StarkBaseline::readCommit);
    var memory = object.required("memory_dimensions", StarkBaseline::readDimensions);
    var outputBytes = object.required("num_user_pvs", JsonReader::integer);
    var app = object.required("app_vk_commit", StarkBaseline::readKey);
    var leaf = object.required("leaf_vk_commit", StarkBaseline::readKey);
    var internalForLeaf = object.required("internal_for_leaf_vk_commit", StarkBaseline::readKey);
    var internalRecursive = object.required("internal_recursive_vk_commit", StarkBaseline::readKey);
    var lacksDeferrals = object.optional("expected_def_hook_commit", JsonReader::skipIsNull, true);
    object.read(json);
    MalformedException.require(
        lacksDeferrals.get(), "it is of a program with deferrals, which only OpenVM verifies");
    return new StarkBaseline(
        program.get(),
        memory.get().apply(outputBytes.get()),
        new MachineCommit(app.get(), leaf.get(), internalForLeaf.get()),
        internalRecursive.get());
  }

  private static IntFunction<MemoryShape> readDimensions(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var logSpaces = object.required("addr_space_height", JsonReader::integer);
    var logLeaves = object.required("address_height", JsonReader::integer);
    object.read(json);
    return outputBytes -> new MemoryShape(logSpaces.get(), logLeaves.get(), outputBytes);
  }

  private static KeyCommit readKey(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var constraints = object.required("cached_commit", StarkBaseline::readCommit);
    var preHash = object.required("vk_pre_hash", StarkBaseline::readCommit);
    object.read(json);
    return new KeyCommit(constraints.get(), preHash.get());
  }

  private static Digest readCommit(JsonReader json) throws IOException {
    Optional<Digest> commit = Commits.parse(json.text());
    json.expect(commit.isPresent(), "a commitment of 64 hexadecimal digits");
    return commit.orElseThrow();
  }
}
