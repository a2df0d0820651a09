package org.shardspark.internal.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Folder;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.report.Waits;

/** Finds SP1's bridge on the PATH, or else has the launcher's script build it. */
public final class BridgeFinder {
  public static final String BUILDER = "SHARDSPARK_BRIDGE_BUILDER";
  private static final String PROGRAM = "shardspark-sp1";
  private static final String FOR_OPENVM =
      " For an OpenVM program, prove the batch that shardspark-openvm exports.";

  /** The magic number, the class of 64 bits, and at byte 18 the machine, which is RISC-V. */
  private static final String ELF_HEADER = "7f454c4602.{26}f300";

  private static final int ELF_HEADER_BYTES = 20;

  private final Map<String, String> environment;

  public BridgeFinder(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Returns the bridge's path. A build takes minutes, so none is made unless the folder's file
   * {@code elf} can be an SP1 program. An interrupt ends it.
   */
  public String find(Folder folder, String elf) {
    return onPath().orElseGet(() -> buildFor(folder, elf));
  }

  /** The same, for what is known to be SP1's. */
  public String find() {
    return onPath().orElseGet(() -> build(builder("")));
  }

  private Optional<String> onPath() {
    return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, PROGRAM).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .map(Path::toString);
  }

  private String builder(String hint) {
    String builder = environment.get(BUILDER);
    if (builder == null) {
      throw new BadInputException(
          PROGRAM
              + " is not on the PATH. Build bridges/sp1 and put it there, or name it in spark.shardspark.bridge."
              + hint);
    }
    return builder;
  }

  private String buildFor(Folder folder, String elf) {
    String builder = builder(FOR_OPENVM);
    try (InputStream in = folder.open(elf)) {
      if (!HexFormat.of().formatHex(in.readNBytes(ELF_HEADER_BYTES)).matches(ELF_HEADER)) {
        throw new BadInputException(
            folder.describe(elf)
                + " is no SP1 program, which is a 64-bit RISC-V ELF file."
                + FOR_OPENVM);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Reading " + folder.describe(elf) + " failed: " + e, e);
    }
    return build(builder);
  }

  private String build(String builder) {
    try {
      return run(builder);
    } catch (IOException e) {
      throw new UncheckedIOException(builder + " could not be run: " + e, e);
    }
  }

  /** It answers in one line, which is the path or the reason, and so cannot fill its pipe. */
  private String run(String builder) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(builder).redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().putAll(environment);
    Process process = command.start();
    try {
      int code = Waits.result(process.onExit()).exitValue();
      String answer = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (code != 0) {
        throw new HostException(
            answer.isEmpty()
                ? "%s ended with exit code %d. Run it to see why.".formatted(builder, code)
                : answer);
      }
      return answer;
    } finally {
      List<ProcessHandle> compilers = process.descendants().toList();
      process.destroy();
      compilers.forEach(ProcessHandle::destroy);
    }
  }
}
