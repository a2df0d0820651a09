package org.shardspark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.shardspark.internal.format.FileNames;

/**
 * A bridge whose "guest" is a tiny batch, so that a test of the runtime takes a second. The ELF and
 * the input each hold a batch's path. Shard 0 is cut last, as a precompile shard is. It logs each
 * step, and enters the {@link Trap} in a folder of that step's name if there is one.
 */
public final class BatchBridge {
  /** A guest with this file in its batch fails where it would halt. */
  static final String FAULT = "fault";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern PATH = Pattern.compile("/[^\\x00]+");
  private static final String LOG = "steps.log";

  /** More than a pipe holds, so that it waits for its reader. */
  private static final String PADDING = " ".repeat(1 << 17);

  private final Path cues;
  private final DataInputStream in = new DataInputStream(System.in);
  private Path program = Path.of("");
  private Path input = Path.of("");

  private BatchBridge(Path cues) {
    this.cues = cues;
  }

  static Path script(Path cues) throws IOException {
    String classes =
        Stream.of(
                BatchBridge.class,
                ObjectMapper.class,
                JsonFactory.class,
                JsonProperty.class,
                Awaitility.class,
                org.hamcrest.Matcher.class)
            .map(Commands::jarOf)
            .collect(Collectors.joining(":"));
    Path script = cues.resolve("batch-bridge");
    Files.writeString(
        script,
        "#!/bin/sh\nexec '%s/bin/java' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp '%s' %s '%s'\n"
            .formatted(
                System.getProperty("java.home"), classes, BatchBridge.class.getName(), cues));
    return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
  }

  /**
   * {@code step} is "setup", "cut-N", "expand-N" or "halt". A pass that stores nothing has none.
   */
  static Trap trapAt(Path cues, String step) throws IOException {
    return new Trap(Files.createDirectory(cues.resolve(step)));
  }

  static List<String> steps(Path cues) throws IOException {
    return Files.readAllLines(cues.resolve(LOG));
  }

  public static void main(String[] arguments) throws IOException {
    // The real bridge does not outlive its parent either.
    ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
    CompletableFuture<Void> unused = parent.onExit().thenRun(() -> Runtime.getRuntime().halt(3));
    new BatchBridge(Path.of(arguments[0])).serve();
  }

  private void serve() throws IOException {
    send(Map.of("type", "hello", "protocol", 3), new byte[0]);
    while (true) {
      int headerBytes = Integer.reverseBytes(in.readInt());
      long bodyBytes = Long.reverseBytes(in.readLong());
      JsonNode request = JSON.readTree(in.readNBytes(headerBytes));
      // A service's ELF and its SP1Stdin have other bytes around the path.
      Matcher path = PATH.matcher(new String(in.readNBytes((int) bodyBytes), UTF_8));
      Path named = Path.of(path.find() ? path.group().strip() : "");
      switch (request.get("type").asText()) {
        case "load" -> load(named);
        case "setup" -> setUp();
        case "input" -> input = named;
        case "execute" -> execute(request.get("skip").asLong());
        default ->
            expand(named.resolveSibling(""), Integer.parseInt(named.getFileName().toString()));
      }
    }
  }

  private void load(Path batch) throws IOException {
    step("load");
    program = batch;
    send(Map.of("type", "loaded"), new byte[0]);
  }

  private void setUp() throws IOException {
    step("setup");
    for (String name : List.of(FileNames.MACHINE, FileNames.KEY, FileNames.PREPROCESSED)) {
      send(Map.of("type", "file", "name", name), Files.readAllBytes(program.resolve(name)));
    }
    ObjectNode digests = index(program).retain("machine", "key", "preprocessed");
    send(digests.put("type", "ready"), new byte[0]);
  }

  private void execute(long skip) throws IOException {
    int shards = index(input).get("shards").size();
    send(Map.of("type", "printed", "text", "it runs\n"), new byte[0]);
    for (int cut = 0; cut < shards; cut++) {
      int shard = (cut + 1) % shards;
      if (cut >= skip) {
        step("cut-" + shard);
      }
      send(
          Map.of("type", "shard", "kind", shard == 0 ? "calls" : "core", "cells", 1),
          (cut < skip ? "" : input + "/" + shard + PADDING).getBytes(UTF_8));
    }
    if (skip <= shards) {
      step("halt");
    }
    boolean hasOutput = Files.exists(input.resolve(FileNames.OUTPUT));
    send(
        Files.exists(input.resolve(FAULT))
            ? Map.of("type", "failure", "kind", "input", "message", "The guest has trapped.")
            : Map.of(
                "type",
                "halted",
                "cycles",
                100 * shards,
                "calls",
                Map.of(),
                "kinds",
                List.of("calls", "core"),
                "hasOutput",
                hasOutput),
        hasOutput ? Files.readAllBytes(input.resolve(FileNames.OUTPUT)) : new byte[0]);
  }

  private void expand(Path batch, int shard) throws IOException {
    step("expand-" + shard);
    send(
        Map.of("type", "trace", "headerDigest", index(batch).get("shards").get(shard)),
        Files.readAllBytes(batch.resolve("shard-%05d.trace".formatted(shard))));
  }

  private void step(String name) throws IOException {
    Files.writeString(cues.resolve(LOG), name + "\n", CREATE, APPEND);
    if (Files.isDirectory(cues.resolve(name))) {
      new Trap(cues.resolve(name)).enter();
    }
  }

  private static ObjectNode index(Path batch) throws IOException {
    return (ObjectNode) JSON.readTree(batch.resolve(FileNames.BATCH_INDEX).toFile());
  }

  private static void send(Object header, byte[] body) throws IOException {
    byte[] json = JSON.writeValueAsBytes(header);
    System.out.write(
        ByteBuffer.allocate(12 + json.length + body.length)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(json.length)
            .putLong(body.length)
            .put(json)
            .put(body)
            .array());
    System.out.flush();
  }
}
