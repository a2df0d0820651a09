package org.shardspark.internal.folder;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.format.JsonObject;
import org.shardspark.internal.format.JsonReader;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.SetupDigests;

/**
 * An executed program whose shards are not expanded yet: a {@link Setup}, and the files from which
 * the bridge builds each shard.
 *
 * @param shards in the verifier's order
 */
public record Plan(Setup setup, long cycles, List<Recipe> shards) {
  private static final String FORMAT = "shardspark-plan";
  private static final String REMEDY = "Run again, and the program is executed anew.";
  private static final Pattern FILE_NAME = Pattern.compile("[a-z]+-[0-9a-f-]+\\.bin");

  /**
   * How one shard is built.
   *
   * @param planned the files that execution wrote for this shard
   * @param calls the files that core shards leave for it
   * @param defers the files that it leaves for precompile shards
   */
  public record Recipe(
      boolean isCore, List<String> planned, List<String> calls, List<String> defers) {}

  private record Index(SetupDigests setup, long cycles, List<Recipe> shards) {}

  public static Plan open(Folder folder) {
    FolderReader files = new FolderReader(folder, REMEDY);
    Index index = files.parse(FileNames.PLAN, input -> JsonReader.read(input, Plan::readIndex));
    return new Plan(new Setup(files, index.setup()), index.cycles(), index.shards());
  }

  /** The core shard that leaves a file of calls. */
  public int shardThatDefers(String calls) {
    return IntStream.range(0, shards.size())
        .filter(shard -> shards.get(shard).defers().contains(calls))
        .findFirst()
        .orElseThrow(() -> new BadInputException("No shard makes " + calls + ". " + REMEDY));
  }

  private static Index readIndex(JsonReader json) throws IOException {
    JsonObject object = JsonObject.ofFormat(FORMAT);
    Supplier<SetupDigests> setup = SetupDigests.membersOf(object);
    var cycles = object.required("cycles", JsonReader::longInteger);
    var shards = object.list("shards", Plan::readRecipe);
    object.read(json);
    MalformedException.requireRange(
        "the number of shards", shards.get().size(), 1, Manifest.MAX_SHARDS);
    return new Index(setup.get(), cycles.get(), shards.get());
  }

  private static Recipe readRecipe(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var checkpoint = object.optional("checkpoint", Plan::fileName, "");
    var memory = object.optional("memory", Plan::fileName, "");
    var calls = object.list("calls", Plan::fileOfSpan);
    var defers = object.list("defers", Plan::fileName);
    object.read(json);
    List<String> planned =
        Stream.of(checkpoint.get(), memory.get()).filter(name -> !name.isEmpty()).toList();
    return new Recipe(!checkpoint.get().isEmpty(), planned, calls.get(), defers.get());
  }

  private static String fileOfSpan(JsonReader json) throws IOException {
    JsonObject object = new JsonObject();
    var file = object.required("file", Plan::fileName);
    object.read(json);
    return file.get();
  }

  /** Tasks write files under these names, so none may lead out of a folder. */
  private static String fileName(JsonReader json) throws IOException {
    String name = json.text();
    json.expect(FILE_NAME.matcher(name).matches(), "the name of a file of the plan");
    return name;
  }
}
