package org.shardspark.internal.sp1.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.format.TraceFile;
import org.shardspark.internal.sp1.checkpoint.Checkpoint;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.testing.Cells;
import org.shardspark.internal.testing.Traces;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.WitnessSource;

/**
 * Checkpoints of a guest, with a summary of what SP1's own code makes of each, so that replays can
 * be tested without the bridge. {@link #main} writes them anew.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
public record StoredRun(PackedTrace preprocessed, List<Shard> shards) {
  private static final String PROGRAM = "Program";

  /** {@code filled} is a trace file of the chips that have no row program, or is empty. */
  public record Shard(ByteBuffer checkpoint, List<String> summary, ByteBuffer filled) {
    public WitnessSource source(Replayer replayer) {
      return replayer.shard(checkpoint, filler());
    }

    public Function<List<String>, PackedTrace> filler() {
      return chips -> TraceBytes.read(filled.array());
    }
  }

  /** "instructions" or "precompiles". Only the Program chip's columns are the guest's own. */
  public static StoredRun load(String name) {
    Map<String, byte[]> files = unzip("/replay/" + name + ".zip");
    Function<String, ByteBuffer> file = entry -> ByteBuffer.wrap(requireNonNull(files.get(entry)));
    List<Shard> shards = new ArrayList<>();
    for (int i = 0; files.containsKey(i + ".checkpoint"); i++) {
      List<String> summary = UTF_8.decode(file.apply(i + ".summary")).toString().lines().toList();
      shards.add(new Shard(file.apply(i + ".checkpoint"), summary, file.apply(i + ".filled")));
    }
    PackedTrace program =
        Traces.changed(
            TraceBytes.read(file.apply(PROGRAM).array()),
            PROGRAM,
            columns -> columns.forEach(StoredRun::toSums));
    return new StoredRun(
        Traces.changed(
            Example.batch().readPreprocessed(ByteBuffer::allocate),
            tables -> tables.putAll(Traces.columns(program))),
        shards);
  }

  public Replayer replayer() {
    return Example.replayer(preprocessed);
  }

  /** It needs the properties {@code shardspark.root} and {@code shardspark.bridge}. */
  public static void main(String[] arguments) throws IOException {
    store("instructions", RandomProgram.everything(0).elf(), RandomProgram.SMALL_SHARDS);
    store("precompiles", PrecompileProgram.elf(0), PrecompileProgram.SMALL_SHARDS);
  }

  private static void store(String name, byte[] elf, Map<String, String> variables)
      throws IOException {
    Path root = Path.of(System.getProperty("shardspark.root"));
    Path path = root.resolve("prover-core/src/test/resources/replay/" + name + ".zip");
    try (Bridge bridge = Bridge.start(elf, variables);
        Backend cpu = new CpuBackend(1);
        ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path))) {
      PackedTrace preprocessed = TraceBytes.read(bridge.preprocessed());
      put(zip, PROGRAM, program(preprocessed));
      Replayer replayer = Example.replayer(preprocessed);
      List<byte[]> checkpoints = withoutInnerMemory(bridge.execute(List.of()));
      for (int i = 0; i < checkpoints.size(); i++) {
        put(zip, i + ".checkpoint", checkpoints.get(i));
        put(zip, i + ".filled", filled(bridge, replayer, checkpoints.get(i)));
        try (Cells cells =
            new Cells(cpu, KOALA_BEAR, TraceBytes.read(bridge.expand(checkpoints.get(i))))) {
          put(zip, i + ".summary", String.join("\n", cells.summary()).getBytes(UTF_8));
        }
      }
    }
  }

  /** Memory shards come last, and all but their first and last hold little but the code. */
  private static List<byte[]> withoutInnerMemory(List<byte[]> checkpoints) {
    return IntStream.range(0, checkpoints.size())
        .filter(i -> i == 0 || i == checkpoints.size() - 1 || !hasMemory(checkpoints.get(i - 1)))
        .mapToObj(checkpoints::get)
        .toList();
  }

  private static boolean hasMemory(byte[] checkpoint) {
    return Checkpoint.read(ByteBuffer.wrap(checkpoint)).memory().isPresent();
  }

  private static byte[] filled(Bridge bridge, Replayer replayer, byte[] checkpoint) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Function<List<String>, PackedTrace> filler =
        chips -> {
          file.writeBytes(bridge.expand(checkpoint, chips));
          return TraceBytes.read(file.toByteArray());
        };
    replayer.shard(ByteBuffer.wrap(checkpoint), filler).read(ByteBuffer::allocate);
    return file.toByteArray();
  }

  private static byte[] program(PackedTrace preprocessed) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    PackedTrace program =
        Traces.changed(preprocessed, tables -> tables.keySet().retainAll(List.of(PROGRAM)));
    TraceFile.write(
        Channels.newChannel(file),
        Traces.changed(program, PROGRAM, columns -> columns.forEach(StoredRun::toDifferences)));
    return file.toByteArray();
  }

  /** The pc's column compresses only in this form. */
  private static void toDifferences(int[] column) {
    for (int row = column.length - 1; row > 0; row--) {
      column[row] = KOALA_BEAR.subtract(column[row], column[row - 1]);
    }
  }

  private static void toSums(int[] column) {
    for (int row = 1; row < column.length; row++) {
      column[row] = KOALA_BEAR.add(column[row], column[row - 1]);
    }
  }

  private static void put(ZipOutputStream zip, String name, byte[] bytes) throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTime(0);
    zip.putNextEntry(entry);
    zip.write(bytes);
  }

  private static Map<String, byte[]> unzip(String resource) {
    Map<String, byte[]> files = new HashMap<>();
    try (ZipInputStream zip =
        new ZipInputStream(requireNonNull(StoredRun.class.getResourceAsStream(resource)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        files.put(entry.getName(), zip.readAllBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }
}
