package org.shardspark.internal.sp1.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.format.FileNames;

/** {@code shardspark-sp1 serve} on one guest. Its traces come from SP1's own code. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
public final class Bridge implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String NAME = "the test's";
  private static final int PREFIX_BYTES = Integer.BYTES + Long.BYTES;

  private final Process process;

  private record Frame(JsonNode header, ByteBuffer body) {
    boolean is(String type) {
      return header.get("type").asText().equals(type);
    }
  }

  private Bridge(Process process) {
    this.process = process;
  }

  /** The variables that cut shards at about so many cells. */
  static Map<String, String> shardsOf(int cells) {
    return Map.of("ELEMENT_THRESHOLD", Integer.toString(cells));
  }

  /** Skips the test unless {@code -Dshardspark.bridge} names the program. */
  public static Bridge start(byte[] elf, Map<String, String> variables) throws IOException {
    Path path = programOrSkip();
    ProcessBuilder builder =
        new ProcessBuilder(path.toString(), "serve").redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(variables);
    Bridge bridge = new Bridge(builder.start());
    bridge.ask(Map.of("type", "load", "name", NAME), elf, "loaded");
    return bridge;
  }

  /** An example guest's ELF file, from {@code -Dshardspark.guests}. It skips as the above does. */
  public static byte[] guest(String name) throws IOException {
    programOrSkip();
    String folder = System.getProperty("shardspark.guests", "examples/guests/target");
    return Files.readAllBytes(fromRoot(folder).resolve(name + ".elf"));
  }

  /** As a trace file. */
  public byte[] preprocessed() {
    return ask(Map.of("type", "setup"), new byte[0], "ready").stream()
        .filter(frame -> frame.header.path("name").asText().equals(FileNames.PREPROCESSED))
        .findFirst()
        .orElseThrow()
        .body
        .array();
  }

  /** For the next execution. */
  public void addProof(byte[] file) {
    send(Map.of("type", "proof", "name", NAME), file);
  }

  /** Returns the checkpoints. */
  public List<byte[]> execute(List<byte[]> inputs) {
    inputs.forEach(input -> send(Map.of("type", "input", "name", NAME), input));
    Map<String, Object> request =
        Map.of(
            "type",
            "execute",
            "elfName",
            NAME,
            "stdinFormat",
            "bytes",
            "maxCycles",
            1L << 40,
            "maxShards",
            1 << 20,
            "allowsProofs",
            true,
            "skip",
            0);
    return ask(request, new byte[0], "halted").stream()
        .filter(frame -> frame.is("shard"))
        .map(frame -> frame.body.array())
        .toList();
  }

  /** The shard's trace file, as {@code export} writes it. */
  public byte[] expand(byte[] checkpoint) {
    return ask(Map.of("type", "expand", "elfName", NAME), checkpoint, "trace").get(0).body.array();
  }

  /** A trace file of only these chips. */
  public byte[] expand(byte[] checkpoint, List<String> chips) {
    Map<String, Object> request = Map.of("type", "expand", "elfName", NAME, "chips", chips);
    return ask(request, checkpoint, "trace").get(0).body.array();
  }

  @Override
  public void close() {
    process.destroy();
  }

  public static Path programOrSkip() {
    String program = System.getProperty("shardspark.bridge", "");
    assumeTrue(!program.isEmpty(), "-Dshardspark.bridge does not name shardspark-sp1");
    return fromRoot(program);
  }

  private static Path fromRoot(String path) {
    return Path.of(System.getProperty("shardspark.root")).resolve(path);
  }

  private List<Frame> ask(Map<String, ?> header, byte[] body, String lastType) {
    send(header, body);
    List<Frame> frames = new ArrayList<>();
    Frame frame;
    do {
      frame = receive();
      assertThat(frame.is("failure")).as("%s", frame.header).isFalse();
      frames.add(frame);
    } while (!frame.is(lastType));
    return frames;
  }

  private void send(Map<String, ?> header, byte[] body) {
    try {
      byte[] json = JSON.writeValueAsBytes(header);
      ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES).order(LITTLE_ENDIAN);
      OutputStream out = process.getOutputStream();
      out.write(prefix.putInt(json.length).putLong(body.length).array());
      out.write(json);
      out.write(body);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Frame receive() {
    try {
      ByteBuffer prefix = read(PREFIX_BYTES);
      JsonNode header = JSON.readTree(read(prefix.getInt()).array());
      return new Frame(header, read(Math.toIntExact(prefix.getLong())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ByteBuffer read(int count) throws IOException {
    byte[] bytes = new byte[count];
    new DataInputStream(process.getInputStream()).readFully(bytes);
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
